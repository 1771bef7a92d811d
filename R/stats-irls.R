# Iteratively reweighted least squares, which takes the steps that stats' glm.fit() does.
#
# A model is list(x, y, weights, offset, family), where `offset` may be NULL. A point is
# list(eta, mu, deviance), and has `coefficients` unless it is a start that was given without them.

linear_predictor <- function(model, coefficients) {
  eta <- flat(model$x %*% as.matrix(coefficients))
  if (is.null(model$offset)) eta else eta + model$offset
}

deviance_at <- function(model, mu) {
  sum(model$family$dev.resids(model$y, mu, model$weights))
}

glm_point <- function(model, coefficients, eta = linear_predictor(model, coefficients)) {
  mu <- cuda_compute(model$family$linkinv(cuda_compute(eta)))
  list(coefficients = coefficients, eta = eta, mu = mu, deviance = deviance_at(model, mu))
}

is_valid_point <- function(model, point) {
  isTRUE(model$family$valideta(point$eta)) && isTRUE(model$family$validmu(point$mu))
}

# The least-squares problem at a point. `change` is its response less the point's own fit.
working_problem <- function(model, point) {
  slope <- model$family$mu.eta(point$eta)
  variance <- model$family$variance(point$mu)
  has_weight <- model$weights > 0
  counts <- has_weight & slope != 0
  change <- (model$y - point$mu) / slope
  column <- function(values) bare_matrix(choose_by(counts, values, 0))
  list(
    x = model$x, y = column(point$eta - (model$offset %||% 0) + change), change = column(change),
    w = cuda_compute(choose_by(has_weight, sqrt(model$weights * slope^2 / variance), 0)),
    counts = counts, slope = slope, variance = variance, has_weight = has_weight
  )
}

# These would have spoiled the normal equations, so only then are they looked for.
check_working_problem <- function(problem) {
  faults <- list(
    "NAs in V(mu)" = is.na(problem$variance), "0s in V(mu)" = problem$variance == 0,
    "NAs in d(mu)/d(eta)" = is.na(problem$slope)
  )
  for (fault in names(faults)) {
    if (!isFALSE(any(faults[[fault]] & problem$has_weight))) {
      stop_argument("%s", fault)
    }
  }
}

with_rows <- function(problem) {
  problem$rows <- if (!all(problem$counts)) which(problem$counts)
  problem
}

# list(problem, coefficients), with either the `normal` equations or a whole `fit`. NULL if no row
# counts. Solving for the change lets each step correct the rounding of the one before.
irls_step <- function(model, point, tol) {
  problem <- working_problem(model, point)
  from <- point$coefficients
  solved <- if (is.null(from)) problem else replace(problem, "y", problem["change"])
  normal <- normal_equations(solved, tol)
  if (!is.null(normal)) {
    is_rough <- is.null(from) && normal$growth > slight_growth
    found <- if (is_rough) corrected_solution(solved, normal) else normal$solution
    return(list(problem = problem, coefficients = (from %||% 0) + c(found), normal = normal))
  }
  check_working_problem(problem)
  if (any(problem$counts)) {
    problem <- with_rows(problem)
    fit <- householder_fit(problem, tol)
    list(problem = problem, coefficients = c(fit$coefficients), fit = fit)
  }
}

# A step's fit, and the `rows` that counted. `eta` is the linear predictor that the step reached.
step_fit <- function(model, step, eta, tol) {
  if (!is.null(step$fit)) {
    return(c(step$fit, list(rows = step$problem$rows)))
  }
  problem <- with_rows(step$problem)
  fit <- if (!is.null(step$normal) && is_worth_rebuilding(problem)) {
    residuals <- problem$y - (eta - (model$offset %||% 0))
    rebuilt_fit(problem, step$normal, as.matrix(step$coefficients), residuals, tol)
  } else {
    householder_fit(problem, tol)
  }
  c(fit, list(rows = problem$rows))
}

# The two reasons to halve a step, in the order in which they are tried.
halvings <- list(
  list(
    is_sound = function(model, point) is.finite(point$deviance),
    warning = "step size truncated due to divergence"
  ),
  list(is_sound = is_valid_point, warning = "step size truncated: out of bounds")
)

# The first sound point on the way from `point` back to `previous`. It has `is_halved` if it moved.
sound_point <- function(model, point, previous, control) {
  for (k in seq_along(halvings)) {
    tries <- 0
    while (!halvings[[k]]$is_sound(model, point)) {
      if (is.null(previous$coefficients)) {
        stop_argument("no valid set of coefficients has been found: please supply starting values")
      }
      if (tries == 0) {
        warn_fit(halvings[[k]]$warning)
      }
      tries <- tries + 1
      if (tries > control$maxit) {
        stop_argument("inner loop %d; cannot correct step size", k)
      }
      point <- glm_point(model, (point$coefficients + previous$coefficients) / 2)
      point$is_halved <- TRUE
    }
    if (tries > 0 && control$trace) {
      cat("Step halved: new deviance = ", point$deviance, "\n", sep = "")
    }
  }
  point
}

# Warns if the iteration cannot go on from this step.
is_usable_step <- function(step, iter) {
  is_usable <- !is.null(step) && all(is.finite(step$coefficients))
  if (!is_usable) {
    reason <- if (is.null(step)) "no observations informative" else "non-finite coefficients"
    warn_fit("%s at iteration %d", reason, iter)
  }
  if (!is_usable && iter == 1) {
    stop_argument("The first iteration gave no fit.")
  }
  is_usable
}

# list(point, fit, w, iter, converged). `fit` and `w` are those of the last step.
irls <- function(model, point, control, singular.ok) {
  tol <- min(1e-7, control$epsilon / 1000)
  report <- fit_progress("glm.fit")
  converged <- FALSE
  step <- NULL
  for (iter in seq_len(control$maxit)) {
    # The last step's factors are as large as `x`.
    step$fit <- tried <- NULL
    tried <- irls_step(model, point, tol)
    if (!is_usable_step(tried, iter)) {
      break
    }
    step <- tried
    if (!singular.ok && !is.null(step$fit) && step$fit$qr$rank < ncol(model$x)) {
      stop_singular_fit(step$fit$qr)
    }
    previous <- point
    reached <- glm_point(model, step$coefficients)
    if (control$trace) {
      cat("Deviance = ", reached$deviance, " Iterations - ", iter, "\n", sep = "")
    }
    point <- sound_point(model, reached, previous, control)
    change <- abs(point$deviance - previous$deviance) / (abs(point$deviance) + 0.1)
    if (is.na(change)) {
      stop_argument("The deviance at the starting values is not a number.")
    }
    converged <- change < control$epsilon
    if (converged) {
      break
    }
    report("iteration %d, deviance %g", iter, point$deviance)
  }
  fit <- step_fit(model, step, reached$eta, tol)
  list(point = point, fit = fit, w = step$problem$w, iter = iter, converged = converged)
}
