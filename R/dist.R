#' Distances between rows
#'
#' `cuda_dist()` gives the full matrix of distances within one set of points or between two, on the
#' device. The methods, and their treatment of `NA` and `Inf`, are those of [stats::dist()].
#'
#' `dist()` of a [cuda_array] gives the distances below the diagonal, in the usual order, as an
#' array of class `cuda_distances`. `as.matrix()` of that stays on the device. `as.dist()` downloads
#' it as an ordinary `dist`, which is what `hclust()` and other packages need.
#'
#' @param x,y Points, one in each row, as arrays or ordinary matrices. Without `y`, the distances
#'   are within `x`.
#' @param method `"euclidean"`, `"maximum"`, `"manhattan"`, `"canberra"`, `"binary"` or
#'   `"minkowski"`, or an abbreviation.
#' @param p The power of the Minkowski distance.
#' @return An array with a row for each row of `x`, and a column for each row of `y`.
#' @aliases cuda_distances-class
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(USArrests)
#' cuda_dist(x[1:3, ], x[4:5, ])
#'
#' d <- dist(x)
#' exp(-as.matrix(d) / mean(d))
#' hclust(as.dist(d))
#' @importFrom stats dist as.dist
#' @exportMethod dist
#' @eval method_aliases("dist")
#' @export
cuda_dist <- function(x, y = NULL, method = "euclidean", p = 2) {
  method <- match_option(method, distance_methods)
  if (!is.finite(check_number(p)) || p <= 0) {
    stop_argument("`p` must be a positive number, not %s.", describe(p))
  }
  operands <- real_operands(x, y)
  x <- as_column_matrix(operands[[1]])
  others <- as_column_matrix(operands[[2]] %||% x, "y")
  if (ncol(x) != ncol(others)) {
    stop_argument("`x` has %d columns, but `y` has %d.", ncol(x), ncol(others))
  }
  shape <- matrix_shape(c(nrow(x), nrow(others)), rownames(x), rownames(others))
  out <- .Call(C_array_allocate, prod(shape$dim), cuda_type(x), shape, array_device(x), FALSE)
  kernel <- typed_kernel("distance.cu", "distances", x, match(method, distance_methods) - 1)
  kernel(
    nrow(x), nrow(others), ncol(x), x, others, is.null(y), p, NA_real_, out,
    .grid = ceiling(nrow(x) / 128) * ceiling(nrow(others) / columns_per_thread), .block = 128L
  )
  out
}

# The same as in inst/kernels/distance.cu.
distance_methods <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
columns_per_thread <- 8

# One of the choices or, as base R allows, the start of one.
match_option <- function(x, choices, name = deparse(substitute(x))) {
  found <- if (is_string(x)) choices[pmatch(x, choices)] else NA
  if (is.na(found)) check_choice(x, choices, name) else found
}

# Its own elements are a pending gather from `full`, so they take no memory until they are used.
setClass("cuda_distances", contains = "cuda_array", slots = c(full = "cuda_array", about = "list"))

array_method("dist", function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
  method <- match_option(method, distance_methods)
  about <- list(Diag = check_flag(diag), Upper = check_flag(upper), method = method)
  full <- cuda_dist(x, method = method, p = p)
  about$p <- if (method == "minkowski") p
  n <- as.double(nrow(full))
  below <- fused("linalg::unpacked", "int64", positions(n * (n - 1) / 2, array_device(x)), n)
  new("cuda_distances", cell = gather(full, below)@cell, shape = list(), full = full, about = about)
})

# Making these strings takes longer than the distances do, and an optimizer asks again and again.
row_numbers <- function(n) {
  if (length(the$row_numbers) != n) {
    the$row_numbers <- sprintf("%d", seq_len(n))
  }
  the$row_numbers
}

#' @export
as.matrix.cuda_distances <- function(x, ...) {
  labels <- rownames(x@full) %||% row_numbers(nrow(x@full))
  with_shape(x@full, matrix_shape(dim(x@full), labels, labels))
}

#' @export
as.dist.cuda_distances <- function(m, diag = FALSE, upper = FALSE) {
  about <- m@about
  about$Diag <- if (missing(diag)) about$Diag else diag
  about$Upper <- if (missing(upper)) about$Upper else upper
  values <- download_with_notice(m)
  attributes(values) <- c(list(Size = nrow(m@full), Labels = rownames(m@full)), about)
  structure(values, class = "dist")
}
