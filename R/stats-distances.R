# The class of what dist() gives, and its conversions.

# `about` has the attributes of an ordinary dist. As dist() makes them, the elements are a pending
# gather from the matrix `full`, so they take no memory until they are used. Otherwise that is NULL.
setClass("cuda_distances", contains = "cuda_array", slots = c(full = "ANY", about = "list"))

array_method("dist", function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
  method <- match_option(method, distance_methods)
  about <- list(Diag = check_flag(diag), Upper = check_flag(upper), method = method)
  full <- cuda_dist(x, method = method, p = p)
  about <- c(list(Size = nrow(full), Labels = rownames(full)), about)
  about$p <- if (method == "minkowski") p
  n <- as.double(nrow(full))
  below <- fused("linalg::unpacked", "int64", positions(n * (n - 1) / 2, array_device(x)), n)
  new("cuda_distances", cell = gather(full, below)@cell, shape = list(), full = full, about = about)
})

without_distances <- function(x) {
  if (inherits(x, "cuda_distances")) with_shape(x, x@shape) else x
}

# Base R keeps the class wherever it keeps attributes, which as.matrix(dist(x)^2) relies on.
distances_like <- function(values, like) {
  if (length(values) != length(like) || !is.null(dim(values))) {
    return(values)
  }
  new("cuda_distances", cell = values@cell, shape = values@shape, full = NULL, about = like@about)
}

distance_pairs <- list(
  c("cuda_distances", "cuda_distances"), c("cuda_distances", "cuda_array"),
  c("cuda_array", "cuda_distances"), c("cuda_distances", "ANY"), c("ANY", "cuda_distances")
)

distance_arithmetic <- function(e1, e2) {
  values <- baseenv()[[.Generic]](without_distances(e1), without_distances(e2))
  distances_like(values, if (inherits(e1, "cuda_distances")) e1 else e2)
}

# A method on the group would make library() go through all of its operators a second time.
for (operator in getGroupMembers("Arith")) {
  for (pair in distance_pairs) {
    setMethod(operator, pair, distance_arithmetic)
  }
}

for (operator in c("+", "-")) {
  setMethod(operator, c("cuda_distances", "missing"), function(e1, e2) {
    distances_like(baseenv()[[.Generic]](without_distances(e1)), e1)
  })
}

#' @export
Math.cuda_distances <- function(x, ...) {
  values <- NextMethod()
  if (startsWith(.Generic, "cum") || !is_array(x)) values else distances_like(values, x)
}

#' @export
`[<-.cuda_distances` <- function(x, ..., value) {
  distances_like(NextMethod(), x)
}

# Making these strings takes longer than the distances do, and an optimizer asks again and again.
row_numbers <- function(n) {
  if (length(the$row_numbers) != n) {
    the$row_numbers <- sprintf("%d", seq_len(n))
  }
  the$row_numbers
}

#' @export
as.matrix.cuda_distances <- function(x, ...) {
  n <- x@about$Size
  labels <- x@about$Labels %||% row_numbers(n)
  # Once the elements are stored, a kernel may have changed them.
  full <- if (is_pending(x) && !is.null(x@full)) x@full else spread_distances(x, n)
  with_shape(full, matrix_shape(c(n, n), labels, labels))
}

# The symmetric matrix of order `n` with these elements below a diagonal of zeros.
spread_distances <- function(x, n) {
  if (n < 2) {
    return(zeros_on(array_device(x), n, cuda_type(x)))
  }
  along <- function(k) convert(positions_along(c(n, n), k, array_device(x)), "double")
  row <- pmax(along(1), along(2))
  column <- pmin(along(1), along(2))
  at <- column * (2 * n - column - 3) / 2 + row - 1
  ifelse(row == column, 0L, gather(x, convert(pmax(at, 0), "int64")))
}

#' @export
as.dist.cuda_distances <- function(m, diag = FALSE, upper = FALSE) {
  about <- m@about
  about$Diag <- if (missing(diag)) about$Diag else diag
  about$Upper <- if (missing(upper)) about$Upper else upper
  values <- download_with_notice(m)
  attributes(values) <- about
  structure(values, class = "dist")
}
