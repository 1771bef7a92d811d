# glm.fit(): its arguments and its result. The help page is in R/stats-fits.R.

checked_control <- function(control) {
  control <- with_argument_errors(do.call(stats::glm.control, control, quote = TRUE))
  list(
    epsilon = check_number(control$epsilon, "control$epsilon"),
    maxit = max(check_count(control$maxit, "control$maxit", .Machine$integer.max), 1),
    trace = with_argument_errors(if (control$trace) TRUE else FALSE)
  )
}

# An array with an element for each row. NULL stays NULL.
row_values <- function(x, rows, home, name = deparse(substitute(x))) {
  if (is.null(x)) {
    return(NULL)
  }
  if (length(x) != rows) {
    stop_argument("`%s` must have %.0f elements, not %.0f.", name, rows, length(x))
  }
  flat(fit_data(x, home))
}

starting_point <- function(model, start, etastart, mustart) {
  if (!is.null(etastart)) {
    start <- NULL
  } else if (!is.null(start)) {
    if (!is.numeric(start) || length(start) != ncol(model$x)) {
      stop_argument("`start` must have %d numbers, not be %s.", ncol(model$x), describe(start))
    }
    start <- as.double(cuda_collect(start))
  } else if (is.null(mustart)) {
    stop_argument("The family gave no `mustart`.")
  }
  point <- if (is.null(start)) {
    glm_point(model, NULL, convert(etastart %||% model$family$linkfun(mustart), "double"))
  } else {
    glm_point(model, start)
  }
  if (!is_valid_point(model, point)) {
    stop_argument("cannot find valid starting values: please specify some")
  }
  point
}

offset_predictor <- function(model) {
  recycled(model$offset %||% 0, nrow(model$x), "double", device = array_device(model$x))
}

# What irls() gives, for a model with no columns.
empty_irls <- function(model) {
  point <- glm_point(model, numeric(), offset_predictor(model))
  if (!isTRUE(model$family$valideta(point$eta))) {
    stop_argument("invalid linear predictor values in empty model")
  }
  if (!isTRUE(model$family$validmu(point$mu))) {
    stop_argument("invalid fitted means in empty model")
  }
  list(point = point, w = working_problem(model, point)$w, iter = 0L, converged = TRUE)
}

warn_about_end <- function(found, family) {
  if (!found$converged) {
    warn_fit("glm.fit: algorithm did not converge")
  }
  if (isTRUE(found$point$is_halved)) {
    warn_fit("glm.fit: algorithm stopped at boundary value")
  }
  near <- 10 * .Machine$double.eps
  span <- extremes(found$point$mu, na.rm = TRUE)
  if (identical(family, "binomial") && (span[1] < near || span[2] > 1 - near)) {
    warn_fit("glm.fit: fitted probabilities numerically 0 or 1 occurred")
  }
  if (identical(family, "poisson") && span[1] < near) {
    warn_fit("glm.fit: fitted rates numerically 0 occurred")
  }
}

# The parts of the result that come from the factors.
glm_factors <- function(fit, coefficients, x) {
  if (is.null(fit)) {
    return(list(coefficients = coefficients, rank = 0))
  }
  p <- ncol(x)
  qr <- labelled_factors(fit$qr, with_shape(x, shape_of(x)), fit$rows)
  coefficients[qr$pivot[seq_len(p) > qr$rank]] <- NA
  labels <- colnames(x)[qr$pivot]
  r <- fit[["r"]] %||% cuda_collect(corner_of(qr$qr, min(dim(qr$qr)), p, "upper"))
  r <- rbind(r, diag(p)[seq_len(p) > nrow(r), , drop = FALSE])
  list(
    coefficients = stats::setNames(coefficients, colnames(x)), rank = qr$rank,
    qr = structure(qr[c("qr", "rank", "qraux", "pivot", "tol")], class = "qr"),
    effects = with_shape(fit$effects, list(names = effect_labels(labels, qr$rank, nrow(qr$qr)))),
    R = `dimnames<-`(r, list(labels, labels))
  )
}

null_deviance <- function(model, intercept) {
  if (!intercept) {
    return(deviance_at(model, model$family$linkinv(offset_predictor(model))))
  }
  deviance_at(model, sum(model$weights * model$y) / sum(model$weights))
}

# `given` has the variables as the family left them, and `labels` are the names of the rows.
glm_result <- function(model, found, given, labels) {
  point <- found$point
  named <- function(x, shape = list()) with_shape(x, replace(shape, "names", list(labels)))
  residuals <- (model$y - point$mu) / model$family$mu.eta(point$eta)
  factors <- glm_factors(found$fit, point$coefficients, given$x)
  count <- given$nobs - sum(model$weights == 0)
  aic <- model$family$aic(model$y, given[["n"]], point$mu, model$weights, point$deviance)
  list(
    coefficients = factors$coefficients, residuals = named(residuals, shape_of(given$y)),
    fitted.values = named(point$mu), effects = factors$effects, R = factors$R, rank = factors$rank,
    qr = factors$qr, family = given$family, linear.predictors = named(point$eta),
    deviance = point$deviance, aic = cuda_collect(aic) + 2 * factors$rank,
    null.deviance = null_deviance(model, given$intercept), iter = found$iter,
    weights = named(found$w^2), prior.weights = named(model$weights),
    df.residual = count - factors$rank, df.null = count - given$intercept,
    y = named(given$y, shape_of(given$y)), converged = found$converged,
    boundary = is.null(found$fit) || isTRUE(point$is_halved)
  )
}

generalized_fit <- function(x, y, weights = NULL, start = NULL, etastart = NULL, mustart = NULL,
                            offset = NULL, family = gaussian(), control = list(), intercept = TRUE,
                            singular.ok = TRUE) {
  home <- fit_home(x, y, weights, start, etastart, mustart, offset)
  x <- as_column_matrix(as_real_operand(x, "double", home$device))
  check_design(x, y)
  rows <- nrow(x)
  functions <- device_family(family, rows, home)
  control <- checked_control(control)
  offset <- if (length(offset) == 1) recycled(offset, rows, device = home$device) else offset
  mustart <- row_values(mustart, rows, home)
  weights <- row_values(weights, rows, home)
  if (anyNA(weights)) {
    stop_argument("`weights` must have no missing values.")
  }
  given <- initialized(device = home$device, list(
    x = x, y = fit_data(family_response(y, family), home), nobs = rows, nvars = ncol(x),
    weights = weights %||% recycled(1, rows, device = home$device),
    offset = row_values(offset, rows, home) %||% recycled(0, rows, device = home$device),
    start = start, etastart = row_values(etastart, rows, home), mustart = mustart, family = family,
    control = control, intercept = check_flag(intercept)
  ))
  given$y <- fit_data(given$y, home)
  left <- function(name) row_values(given[[name]], rows, home, name)
  has_offset <- !is.null(offset) || "offset" %in% all.names(family$initialize)
  model <- list(
    x = bare_matrix(given$x), y = cuda_compute(left("y")), weights = left("weights"),
    offset = if (has_offset) left("offset"), family = functions
  )
  if (ncol(x) == 0) {
    found <- empty_irls(model)
  } else {
    point <- starting_point(model, given$start, left("etastart"), mustart %||% left("mustart"))
    found <- irls(model, point, control, check_flag(singular.ok))
    warn_about_end(found, family$family)
  }
  in_home_type(glm_result(model, found, given, if (is.matrix(y)) rownames(y) else names(y)), home)
}

# glm() makes its model matrix on the host. That goes back if its frame had an array.
beside_model_frame <- function(x, caller) {
  variables <- if (identical(topenv(caller), asNamespace("stats"))) caller$mf
  found <- if (is.data.frame(variables)) Find(is_array, variables)
  if (is.null(found)) x else on_device(x, array_device(found))
}

array_mask(
  "glm.fit", generalized_fit, first = quote(x <- beside_model_frame(x, parent.frame())),
  arrays = c("x", "y", "weights", "offset", "mustart", "etastart", "start")
)
