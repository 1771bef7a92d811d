# list(value, warnings, output). An error's message takes the place of the value.
outcome_of <- function(code) {
  warnings <- character()
  note <- function(w) {
    warnings <<- union(warnings, conditionMessage(w))
    invokeRestart("muffleWarning")
  }
  output <- utils::capture.output(value <- withCallingHandlers(catch(code), warning = note))
  list(value = if (inherits(value, "error")) conditionMessage(value) else value,
       warnings = setdiff(warnings, "NaNs produced"), output = output)
}

# What is left of an aliased column is only rounding error, and so is its reflection.
without_noise <- function(fit) {
  if (inherits(fit$qr, "qr")) {
    fit$qr <- without_noise(fit$qr)
  } else if (is.matrix(fit$qr)) {
    fit$qr[row(fit$qr) > fit$rank & col(fit$qr) > fit$rank] <- 0
    fit$qraux[seq_along(fit$qraux) > fit$rank] <- 0
  }
  fit
}

# As expect_like_base(), for a fit. The warnings, errors and printed output must be stats' too.
expect_fits <- function(data, ..., arrays = names(data), tolerance = 1e-9) {
  frame <- parent.frame()
  withr::local_options(cli.progress_show_after = Inf)
  on_device <- utils::modifyList(data, lapply(data[arrays], cuda_array))
  tidy <- function(found) {
    if (is.list(found$value)) {
      found$value <- without_noise(cuda_collect(found$value))
      found$types <- rapply(unclass(found$value), typeof)
    }
    found
  }
  for (code in eval(substitute(alist(...)))) {
    actual <- outcome_of(without_download(withr::with_seed(1, eval(code, on_device, frame))))
    expected <- outcome_of(withr::with_seed(1, eval(code, data, frame)))
    testthat::expect_equal(
      tidy(actual), tidy(expected), tolerance = tolerance, label = deparse1(code)
    )
  }
}

design_matrix <- function(rows, columns) {
  with_labels(cbind(1, normal_matrix(rows, columns - 1)))
}

uses_householder <- function(code) {
  "cusolverDnXgeqrf" %in% queued(code)
}
