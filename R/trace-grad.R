#' Gradients
#' @param f A function.
#' @export
cuda_grad <- function(f) {
  new_jit(f, substitute(f), "cuda_grad", function(f, given) {
    value_and_gradient(by_first(f, given), first_argument(given))$gradient
  })
}

#' @rdname cuda_grad
#' @export
cuda_hessian <- function(f) {
  new_jit(f, substitute(f), "cuda_hessian", function(f, given) {
    form <- parameter_form(first_argument(given))
    hessian_of(function(x) by_first(f, given)(in_form(x, form)), parameter_vector(given[[1]]))
  })
}

#' @rdname cuda_grad
#' @export
cuda_objective <- function(f, start, ...) {
  form <- parameter_form(checked_parameters(start, "`start`"))
  start <- cuda_collect(parameter_vector(start))
  others <- list(...)
  code <- substitute(f)
  of_vector <- function(derivative) {
    run <- function(f, given) derivative(function(x) by_first(f, given)(in_form(x, form)), given[[1]])
    state <- environment(new_jit(f, code, "cuda_objective", run))$.state
    function(par) .call_jit(state, c(list(par), others))
  }
  both <- of_vector(value_and_gradient)
  hessian <- of_vector(hessian_of)
  # What the last call has computed and not given. It is given once, since the data may change.
  spare <- NULL
  half <- function(wanted) {
    function(par = start, ...) {
      par <- checked_point(par, start, ...)
      is_at_hand <- identical(spare$par, par) && !identical(spare$given, wanted)
      found <- if (is_at_hand) spare else c(both(par), list(par = par, given = wanted))
      spare <<- if (!is_at_hand) found
      found[[wanted]]
    }
  }
  list(
    par = start, fn = half("value"), gr = half("gradient"),
    he = function(par = start, ...) hessian(checked_point(par, start, ...))
  )
}

# A copy, since an optimiser's C code may change its vector in place. do.call(optim, objective) hands
# `he` on.
checked_point <- function(par, start, he = NULL, ...) {
  if (...length() > 0) {
    stop_argument("Give further arguments to cuda_objective(), and not to the functions that it makes.")
  }
  if (!is.numeric(par) || length(par) != length(start)) {
    stop_argument("`par` must be %d numbers, not %s.", length(start), describe(par))
  }
  stats::setNames(as.double(par) * 1, names(start))
}

first_argument <- function(given) {
  if (length(given) == 0 || identical(given[[1]], absent)) {
    stop_argument("Give the first argument, by which the derivative is taken.")
  }
  checked_parameters(given[[1]], "The first argument")
}

by_first <- function(f, given) {
  function(x) f(replace(given, 1, list(x)))
}

value_and_gradient <- function(f, parameters) {
  with_tape(function(tape) {
    inputs <- map_parameters(parameters, function(x) new_tracked(as_real(x), tape))
    count <- length(tape$steps)
    result <- checked_result(f(inputs))
    adjoints <- adjoints_of(result, 1, tape, count)
    in_place <- function(x) {
      with_shape_of(adjoints[[node_of(x)$id]] %||% zeros_like(x), shape_of(x))
    }
    value <- with_dim(if (is_on_tape(node_of(result), tape)) value_under(result) else result)
    list(value = lifted$cuda_collect(value), gradient = map_parameters(inputs, in_place))
  })
}

checked_result <- function(result) {
  if (!is.numeric(result) && !identical(result, NA) || length(result) != 1) {
    what <- describe(without_tracked_class(untracked(result)))
    stop_no_derivative(sprintf("It must give one number, not %s.", what), call = NULL)
  }
  result
}

# A pass back through the gradient gives each column, so this bounds the time.
most_hessian_parameters <- 1e4

hessian_of <- function(f, x) {
  n <- length(x)
  if (n > most_hessian_parameters) {
    stop_argument("A Hessian is by at most %.0f parameters, not %.0f.", most_hessian_parameters, n)
  }
  with_tape(function(tape) {
    gradient <- value_and_gradient(f, new_tracked(x, tape))$gradient
    columns <- lapply(seq_len(n), function(k) {
      unit <- lifted$`==`(numbered_like(untracked(with_dim(x))), k) + 0
      adjoints_of(gradient, unit, tape, 1, is_last = k == n)[[1]] %||% zeros_like(x)
    })
    whole <- with_dim(lifted_call("c", c(columns, list(numeric()))), c(n, n))
    whole <- lifted$`/`(lifted$`+`(whole, lifted$t(whole)), 2)
    with_shape_of(whole, new_shape(c(n, n), list(names(x), names(x))))
  })
}
