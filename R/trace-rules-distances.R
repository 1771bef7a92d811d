# The rules of distances between rows.

# The symmetric matrix of these distances, and the reverse.
unpacked_distances <- function(x, n) {
  if (is_array(x)) {
    return(filled(spread_distances(x, n), c(n, n)))
  }
  full <- matrix(0, n, n)
  full[lower.tri(full)] <- x
  full + t(full)
}

packed_distances <- function(x) {
  n <- as.double(nrow(x))
  if (!is_array(x)) {
    return((x + t(x))[lower.tri(x)])
  }
  gather(x + t(x), below_diagonal(n, array_device(x)))
}

derivative("unpacked_distances", alist(x = , n = ), x = packed_distances(g))
derivative("packed_distances", alist(x = ), x = unpacked_distances(g, nrow(x)))

derivative("as.matrix", alist(x = , ... = ),
  x = if (inherits(x, "dist")) packed_distances(g) else g
)

# The call that dist() records would differ in a replay.
uncalled_dist <- function(...) {
  found <- dist(...)
  if (is_array(found)) found else `attr<-`(found, "call", NULL)
}

composite("dist", function(...) uncalled_dist(...))

derivative("uncalled_dist", alist(x = , method = "euclidean", diag = , upper = , p = 2), x = {
  full <- function(v) unpacked_distances(with_dim(v), NROW(x))
  distance_adjoint(x, x, full(result), full(g), method, p)
})

derivative("cuda_dist", alist(x = , y = NULL, method = "euclidean", p = 2),
  x = distance_adjoint(x, y %||% x, result, if (is.null(y)) g + t(g) else g, method, p),
  y = distance_adjoint(y, x, t(result), t(g), method, p)
)

# For the points `x`, whose distances to `y` are `d`. Points that coincide add nothing.
distance_adjoint <- in_verbs(function(x, y, d, g, method, p) {
  method <- match_option(method, distance_methods)
  beside_d <- function(z) with_dim(placed_like(with_dim(z), d), c(NROW(z), NCOL(z)))
  x <- beside_d(x)
  y <- beside_d(y)
  is_complete <- assumed(is.finite, sum(untracked(x)) + sum(untracked(y)))
  # Each column takes a pass, so many are quicker by a product.
  if (method == "euclidean" && ncol(x) > 4 && is_complete) {
    weights <- chained(g / d, d > 0)
    centre <- colMeans(y)
    return(rowSums(weights) * sweep(x, 2, centre) - weights %*% sweep(y, 2, centre))
  }
  pairs <- function(k, f) paired(x[, k], y[, k], f)
  over_columns <- function(f) base::Reduce(`+`, lapply(seq_len(ncol(x)), f))
  is_greatest <- function(k) is_equal(abs(pairs(k, `-`)), d)
  # R leaves out the columns where a pair has no term, and scales the others up.
  is_counted <- function(k) {
    pairs(k, function(a, b) !is.na(a - b) & (method != "canberra" | a != 0 | b != 0))
  }
  has_all <- is_complete && method != "canberra"
  weights <- chained(g, d > 0)
  if (method == "maximum") {
    weights <- ratio(weights, over_columns(is_greatest))
  } else if (!has_all) {
    weights <- ratio(weights * ncol(x), over_columns(is_counted))
  }
  lifted_call("c", lapply(seq_len(ncol(x)), function(k) {
    gap <- pairs(k, `-`)
    slope <- switch(method,
      euclidean = gap / d,
      manhattan = sign(gap),
      minkowski = sign(gap) * power(abs(gap) / d, p - 1),
      maximum = sign(gap) * is_greatest(k),
      canberra = pairs(k, function(a, b) {
        size <- abs(a) + abs(b)
        (sign(a - b) - sign(a) * abs(a - b) / size) / size
      }),
      binary = 0
    )
    rowSums(chained(weights, if (has_all) slope else chained(slope, is_counted(k))))
  }))
})
