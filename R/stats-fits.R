#' Fit models to arrays
#'
#' `lm.fit()`, `lm.wfit()`, `.lm.fit()`, `glm.fit()` and `kmeans()` take an [array][cuda_array] for
#' any of their data, with stats' arguments. The result has stats' structure. Parts that are as long
#' as the data are arrays, and the rest are ordinary values. Floats are fitted in double.
#'
#' A long fit shows a progress bar, and Ctrl-C stops it. Warnings have the class
#' `cuda_fit_warning`.
#'
#' @section Regression:
#' A tall design of full rank is the quickest. One with aliased or nearly dependent columns takes
#' Householder's QR, and gets stats' rank, pivot and `NA` coefficients. `qr.R()`, `qr.resid()` and
#' [their kin][cuda_qr] take the fit's `qr` on the device.
#'
#' `glm.fit()` runs the family's own functions on arrays, so any family works. One that calls C code
#' of its own [downloads][cuda_download] at each step.
#'
#' `glm(method = glm.fit)` fits on the device if any variable is an array. It still builds the model
#' matrix on the CPU, and most methods for its result work there too. For large data, call
#' `glm.fit()` on a matrix, and `summary.glm()` on the result. A fit keeps its `method`, so
#' `anova()` of a saved one needs cudar to be installed.
#'
#' @section Clusters:
#' `kmeans()` stays on the device with `algorithm = "Lloyd"` or `"Forgy"`, and one seed gives the
#' same clusters as in stats. Other algorithms, and so the default, run on a download.
#'
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(cbind(Intercept = 1, weight = mtcars$wt))
#' lm.fit(x, mtcars$mpg)$coefficients
#'
#' \donttest{
#' fit <- glm.fit(x, mtcars$am, family = binomial())
#' summary.glm(fit)$coefficients
#' fit$fitted.values
#'
#' kmeans(cuda_array(faithful), 2, algorithm = "Lloyd")$centers
#' }
#' @name cuda-fits
#' @importFrom stats gaussian
NULL

warn_fit <- function(format, ...) {
  warn(sprintf(format, ...), "cuda_fit_warning")
}

# A function to call at each step of a fit, with words for its state. The bar ends with the caller.
fit_progress <- function(name, frame = parent.frame()) {
  format <- "{cli::pb_spin} {cli::pb_name}{cli::pb_status} | {cli::pb_elapsed}"
  advance_bar <- progress_bar(name, format = format, frame = frame)
  function(format, ...) advance_bar(status = sprintf(format, ...))
}

# The device of a fit's data, and the type of its long results.
fit_home <- function(...) {
  arrays <- Filter(is_array, list(...))
  list(device = array_device(arrays[[1]]), type = do.call(real_type, arrays))
}

# An array that keeps the type of `x`, but for floats, which become doubles.
fit_data <- function(x, home) {
  x <- on_device(host_data(x), home$device)
  if (common_type(x) == "float") convert(x, "double") else x
}

# Without names, which would slow each step.
bare_matrix <- function(x) {
  convert(filled(x, c(NROW(x), NCOL(x))), "double")
}

# Gives each array of doubles in a result the type of the data.
in_home_type <- function(result, home) {
  if (home$type == "double") {
    return(result)
  }
  narrowed <- function(x) if (is_array(x) && cuda_type(x) == "double") convert(x, home$type) else x
  result[] <- lapply(result, narrowed)
  if (inherits(result[["qr"]], "qr")) {
    result$qr <- in_home_type(result$qr, home)
  }
  result
}

# The first `rank` effects have their columns' labels. If there are none, stats ends with NA.
effect_labels <- function(labels, rank, count) {
  before <- as.character(labels[seq_len(rank)])
  .Call(C_padded_labels, list(before, count - rank, rep(NA_character_, rank - length(before))))
}

stop_singular_fit <- function(qr) {
  stop_linalg("singular fit encountered", qr$pivot[qr$rank + 1])
}
