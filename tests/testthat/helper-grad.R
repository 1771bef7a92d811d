# A column for each element of `p`, by differences of the fourth order.
numerical_slopes <- function(f, p, step = 1e-4) {
  at <- function(k, by) c(cuda_collect(f(replace(p, k, p[k] + by * step))))
  slope <- function(k) (8 * (at(k, 1) - at(k, -1)) - (at(k, 2) - at(k, -2))) / (12 * step)
  unname(matrix(unlist(lapply(seq_along(p), slope)), ncol = length(p)))
}

# With CUDAR_RULES=3/8, this process takes the third of every eight cases. Otherwise NULL.
rule_share <- function() {
  share <- Sys.getenv("CUDAR_RULES")
  if (nzchar(share)) as.double(strsplit(share, "/")[[1]])
}

# Where the next case puts its parameters. Its kernels take seconds to compile, so only one in
# `every` goes to the device, unless the cases are shared out. With Inf it never does.
rule_places <- local({
  count <- 0
  function(every) {
    count <<- count + 1
    share <- rule_share()
    if (is.null(share) || count %% share[2] == share[1] - 1) {
      c(identity, if (count %% every == 0 || !is.null(share) && is.finite(every)) cuda_array)
    }
  }
})

# Both derivatives of `f` at `p` are the numerical ones. They come from a recording that was made at
# another point, with `p` on the host and on the device.
expect_derivatives <- function(f, p, label = deparse1(body(f)), every = 1) {
  derivatives <- list(cuda_grad(f), cuda_hessian(f))
  replayed_at <- function(derivative, place) {
    withCallingHandlers(cuda_not_replayed = function(said) testthat::fail(said$message), {
      derivative(place(p * 1.001))
      found <- derivative(place(p))
    })
    testthat::expect_identical(is_array(found), is_array(place(p)), label = label)
    c(unname(cuda_collect(found)))
  }
  for (place in rule_places(every)) {
    found <- lapply(derivatives, replayed_at, place)
    expected <- list(c(numerical_slopes(f, p)), c(numerical_slopes(derivatives[[1]], p)))
    testthat::expect_equal(found, expected, tolerance = 1e-7, label = label)
  }
}

# One number, in which every element of `x` counts in its own way.
mixed_up <- function(x) {
  sum(sin(x / 2 + seq_along(x)))
}

# Each of `...` is code that gives numbers from `p`.
expect_rules <- function(p, ..., every = 7) {
  scope <- parent.frame()
  for (code in eval(substitute(alist(...)))) {
    f <- as.function(c(alist(p = ), call("mixed_up", code)), scope)
    expect_derivatives(f, p, deparse1(code), every)
  }
}

expect_no_derivative <- function(f, pattern, p = c(0.3, 0.7)) {
  testthat::expect_error(cuda_grad(f)(p), pattern, fixed = TRUE, class = "cuda_derivative_error")
}
