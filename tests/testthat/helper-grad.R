# A column for each element of `p`, by differences of the fourth order.
numerical_slopes <- function(f, p, step = 1e-4) {
  at <- function(k, by) c(cuda_collect(f(replace(p, k, p[k] + by * step))))
  slope <- function(k) (8 * (at(k, 1) - at(k, -1)) - (at(k, 2) - at(k, -2))) / (12 * step)
  unname(matrix(unlist(lapply(seq_along(p), slope)), ncol = length(p)))
}

# The emulator builds each kernel in about half a second, so there a sample of the cases does.
takes_device <- local({
  count <- 0
  function(every) {
    count <<- count + 1
    on_gpu() || nzchar(Sys.getenv("CUDAR_ALL_RULES")) || count %% every == 0
  }
})

# Both derivatives of `f` at `p` are the numerical ones. They come from a recording that was made at
# another point, with `p` on the host and on the device.
expect_derivatives <- function(f, p, label = deparse1(body(f)), every = 1, tolerance = 1e-7) {
  slopes <- c(numerical_slopes(f, p))
  curvatures <- numerical_slopes(cuda_grad(f), p)
  for (place in c(identity, if (takes_device(every)) cuda_array)) {
    found <- lapply(list(cuda_grad(f), cuda_hessian(f)), function(derivative) {
      withCallingHandlers(cuda_not_replayed = function(said) testthat::fail(said$message), {
        derivative(place(p * 1.001))
        derivative(place(p))
      })
    })
    testthat::expect_identical(
      lapply(found, is_array), rep(list(is_array(place(p))), 2),
      label = label
    )
    found <- cuda_collect(found)
    testthat::expect_equal(c(unname(found[[1]])), slopes, tolerance = tolerance, label = label)
    testthat::expect_equal(unname(found[[2]]), curvatures, tolerance = tolerance, label = label)
  }
}

# One number, in which every element of `x` counts in its own way.
mixed_up <- function(x) {
  sum(sin(x / 2 + seq_along(x)))
}

# Each of `...` is code that gives numbers from `p`.
expect_rules <- function(p, ..., every = 4) {
  scope <- parent.frame()
  for (code in eval(substitute(alist(...)))) {
    f <- as.function(c(alist(p = ), call("mixed_up", code)), scope)
    expect_derivatives(f, p, deparse1(code), every)
  }
}

expect_no_derivative <- function(f, pattern, p = c(0.3, 0.7)) {
  testthat::expect_error(cuda_grad(f)(p), pattern, fixed = TRUE, class = "cuda_derivative_error")
}
