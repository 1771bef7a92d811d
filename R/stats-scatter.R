# Weighted covariances, and what is made from a covariance. The help page is with cov().

# `x` less a number for each column.
less_center <- function(x, center) {
  if (length(center) != ncol(x)) {
    stop_argument("`center` must have %d numbers, not be %s.", ncol(x), describe(center))
  }
  sweep(x, 2, flat(center))
}

array_mask("mahalanobis", arrays = c("x", "center", "cov"), function(x, center, cov,
                                                                     inverted = FALSE, ...) {
  is_point <- is.null(dim(x))
  points <- real_operands(x, center, cov)[[1]]
  points <- if (is_point && !is.null(x)) t(points) else as_column_matrix(points)
  gaps <- filled(if (isFALSE(center)) points else less_center(points, center), dim(points))
  inverse <- if (check_flag(inverted)) cov else with_argument_errors(solve(cov, ...))
  squares <- with_shape(rowSums(gaps %*% inverse * gaps), new_shape(names = rownames(points)))
  if (is_point) cuda_collect(squares) else squares
})

# `scales` are the reciprocals of the standard deviations.
rescaled <- function(covariance, scales = 1 / sqrt(diag(covariance, names = FALSE))) {
  sweep(covariance * scales, 2, scales, "*")
}

array_mask("cov2cor", function(V) { # nolint: object_name_linter. The name is stats'.
  if (!is.matrix(V) || nrow(V) != ncol(V) || cuda_type(V) == "logical") {
    stop_argument("'V' is not a square numeric matrix")
  }
  covariance <- real_matrix(V)
  scales <- 1 / sqrt(diag(covariance, names = FALSE))
  if (!all(is.finite(scales))) {
    warn("diag(V) had non-positive or NA entries", "cuda_constant_warning")
  }
  with_shape(with_unit_diagonal(rescaled(covariance, scales)), shape_of(V), like = V)
})

# Weights that add up to 1.
normalized_weights <- function(wt, rows) {
  if (length(wt) != rows) {
    stop_argument("length of 'wt' must equal the number of rows in 'x'")
  }
  whole <- sum(wt)
  if (!isTRUE(whole > 0 && extremes(wt)[1] >= 0)) {
    stop_argument("weights must be non-negative and not all zero")
  }
  wt / whole
}

weighted_covariance <- function(x, wt, cor = FALSE, center = TRUE, method = c("unbiased", "ML")) {
  if (!is.matrix(x) && !is.data.frame(x)) {
    stop_argument("'x' must be a matrix or a data frame")
  }
  home <- fit_home(x, if (!missing(wt)) wt, center)
  x <- as_real_operand(x, "double", home$device)
  check_all_finite(x)
  given <- if (!missing(wt)) normalized_weights(fit_data(wt, home), nrow(x))
  shares <- if (missing(wt)) recycled(1 / nrow(x), nrow(x), device = home$device) else flat(given)
  if (is.logical(center)) {
    center <- if (check_flag(cuda_collect(center), "center")) colSums(x * shares) else 0
    gaps <- if (is_array(center)) less_center(x, center) else x
  } else {
    gaps <- less_center(x, center)
  }
  scaled <- gaps * sqrt(shares)
  covariance <- crossprod(scaled)
  cuda_free(scaled)
  if (match_option(method, c("unbiased", "ML")) == "unbiased") {
    covariance <- covariance / (1 - sum(shares^2))
  }
  result <- list(cov = covariance, center = center, n.obs = nrow(x))
  result$wt <- given
  result$cor <- if (check_flag(cor)) rescaled(covariance)
  in_home_type(result, home)
}

array_mask("cov.wt", weighted_covariance, arrays = c("x", "wt", "center"))
