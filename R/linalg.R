#' Linear algebra on arrays
#'
#' `%*%`, `crossprod()`, `chol()` and `backsolve()` take double [arrays][cuda_array], with an
#' ordinary matrix allowed as either argument, and give arrays. They run on cuBLAS and cuSOLVER. A
#' matrix that is not positive definite, or is singular, raises `cuda_linalg_error` with the
#' `index`.
#'
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(as.matrix(trees))
#' r <- chol(crossprod(x))
#' backsolve(r, backsolve(r, crossprod(x, trees$Volume), transpose = TRUE))
#' @name cuda-linalg
#' @exportMethod %*% crossprod backsolve
#' @eval method_aliases(c("%*%", "crossprod", "backsolve"))
NULL

as_device_matrix <- function(x, device, as_row = FALSE) {
  x <- on_device(x, device, "double")
  if (cuda_type(x) != "double" || length(dim(x)) > 2) {
    stop_argument("Expected a double vector or matrix, not %s.", describe(x))
  }
  if (length(dim(x)) < 2) {
    dim(x) <- if (as_row) c(1, length(x)) else c(length(x), 1)
  }
  x
}

multiply <- function(x, y, transposed) {
  device <- device_of(x, y)
  x <- as_device_matrix(x, device, as_row = !transposed && length(x) == NROW(y))
  inner <- dim(x)[2 - transposed]
  y <- as_device_matrix(y, device, as_row = length(y) != inner)
  if (nrow(y) != inner) {
    stop_argument(
      "non-conformable arguments: %d x %d and %d x %d", nrow(x), ncol(x), nrow(y), ncol(y)
    )
  }
  product <- with_cuda_device(device, cuda_zeros(c(dim(x)[1 + transposed], ncol(y))))
  if (length(product) > 0 && inner > 0) {
    .Call(C_blas_multiply, product, x, y, transposed)
  }
  labels <- list(dimnames(x)[[1 + transposed]], colnames(y))
  if (!is.null(unlist(labels))) {
    dimnames(product) <- labels
  }
  product
}

first_bad_pivot <- function(x, nan_is_bad) {
  none <- .Machine$integer.max
  first <- own_kernel("triangle.cu", "first_bad_pivot")(nrow(x), nan_is_bad, x, none, .n = nrow(x))
  if (first == none) 0L else first
}

as_square <- function(x, device) {
  x <- as_device_matrix(x, device)
  if (nrow(x) != ncol(x) || nrow(x) == 0) {
    stop_argument("Expected a square matrix with at least one row, not %d x %d.", nrow(x), ncol(x))
  }
  x
}

transpose_triangle <- function(x, upper) {
  out <- new_array(dim(x), "double", array_device(x))
  own_kernel("triangle.cu", "transpose_triangle")(nrow(x), upper, x, out, .n = length(x))
}

#' @export
chol.cuda_array <- function(x, ...) {
  check_dots_empty(...)
  x <- as_square(x, array_device(x))
  # cuSOLVER is much faster on the lower triangle.
  lower <- transpose_triangle(x, upper = TRUE)
  minor <- .Call(C_cholesky_lower, lower)
  minor <- if (minor == 0) first_bad_pivot(lower, nan_is_bad = TRUE) else minor
  if (minor != 0) {
    message <- sprintf("The leading minor of order %d is not positive definite.", minor)
    abort(message, "cuda_linalg_error", index = minor)
  }
  with_shape(transpose_triangle(lower, upper = FALSE), x@shape)
}

solve_triangular <- function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE) {
  device <- device_of(r, x)
  r <- as_square(r, device)
  solution <- cuda_clone(as_device_matrix(x, device))
  if (check_whole(k) != nrow(r) || nrow(solution) != k) {
    stop_argument("`x` must have %d rows, and `k` must be that number.", nrow(r))
  }
  zero <- first_bad_pivot(r, nan_is_bad = FALSE)
  if (zero != 0) {
    message <- sprintf("The matrix is singular: element %d of its diagonal is zero.", zero)
    abort(message, "cuda_linalg_error", index = zero)
  }
  if (length(solution) > 0) {
    .Call(C_blas_solve_triangular, r, solution, check_flag(upper.tri), check_flag(transpose))
  }
  with_shape(solution, if (length(dim(x)) == 2) list(dim = dim(solution)) else list())
}

setGeneric("backsolve")

for (pair in array_pairs) {
  setMethod("%*%", pair, function(x, y) multiply(x, y, transposed = FALSE))
  setMethod("crossprod", pair, function(x, y = NULL, ...) multiply(x, y %||% x, transposed = TRUE))
  setMethod("backsolve", pair, solve_triangular)
}
