# The library's statistics, matrices and samples. See R/translate-library.R.

# nolint start: object_name_linter. These are base R's names.

library_function("quantile", "costly", function(x, probs = 0:4 / 4, na.rm = FALSE, names = TRUE,
                                                type = 7) {
  if (type != 7) .refuse("quantile() has only its default type.", "Use sort() for another.")
  values <- .quantiles(if (na.rm) .present(as.vector(x)) else as.vector(x), probs)
  if (names) setNames(values, .percentages(probs)) else values
})

library_function(".quantiles", function(x, probs) {
  if (anyNA(x)) .fail_like(quantile(NA))
  if (any(probs < -2.3e-14 | probs > 1 + 2.3e-14, na.rm = TRUE)) .fail_like(quantile(1, 2))
  values <- rep(NA_real_, length(probs))
  for (j in seq_along(probs)) {
    if (length(x) > 0L && !is.na(probs[[j]])) {
      place <- 1 + (length(x) - 1) * min(max(probs[[j]], 0), 1)
      pair <- .ranked(x, floor(place))
      share <- place - floor(place)
      is_between <- share > 0 && pair[[1]] != pair[[2]]
      values[[j]] <- if (is_between) (1 - share) * pair[[1]] + share * pair[[2]] else pair[[1]]
    }
  }
  values
})

library_function("IQR", "costly", function(x, na.rm = FALSE) {
  quartiles <- quantile(x, c(0.25, 0.75), na.rm, FALSE)
  quartiles[[2]] - quartiles[[1]]
})

library_function("mad", "costly", function(x, center = median(x), constant = 1.4826,
                                           na.rm = FALSE) {
  if (na.rm) x <- .present(x)
  constant * median(abs(x - center))
})

library_function(".trimmed_mean", function(x, trim, na.rm) {
  if (na.rm) x <- .present(x)
  cut <- as.integer(floor(length(x) * trim))
  if (trim <= 0 || length(x) == 0L) {
    mean(x)
  } else if (anyNA(x)) {
    NA_real_
  } else if (trim >= 0.5) {
    median(x)
  } else {
    mean(sort(x)[seq_len(length(x) - 2L * cut) + cut])
  }
})

library_function("weighted.mean", "costly", function(x, w, na.rm = FALSE) {
  if (length(w) != length(x)) .fail_like(weighted.mean(1, 1:2))
  is_left_out <- na.rm & is.na(x)
  sum(ifelse(is_left_out | w == 0, 0, as.double(x) * w)) / sum(ifelse(is_left_out, 0, as.double(w)))
})

library_function("rank", "costly", function(x, ties.method = "average") {
  method <- match.arg(ties.method, c("average", "first", "min", "max"))
  sorted <- order(x)
  ranks <- if (method == "average") numeric(length(x)) else integer(length(x))
  first <- 1L
  for (k in seq_along(x)) {
    if (k == length(x) || !isTRUE(x[[sorted[[k]]]] == x[[sorted[[k + 1L]]]])) {
      for (j in first:k) {
        ranks[[sorted[[j]]]] <- switch(method, first = j, min = first, max = k, (first + k) / 2)
      }
      first <- k + 1L
    }
  }
  setNames(ranks, names(x))
})

library_function(".centred", function(x) {
  if (is.matrix(x)) x - rep(unname(colMeans(x)), each = nrow(x)) else as.vector(x) - mean(x)
})

# Of centred variables, and not yet divided.
library_function(".products", function(x, y) {
  if (NROW(x) != NROW(y)) .fail_like(cov(1:2, 1:3))
  if (is.matrix(x) || is.matrix(y)) crossprod(as.matrix(x), as.matrix(y)) else sum(x * y)
})

library_function(".association", function(x, y, use, method, is_scaled) {
  if (is.null(y) && !is.matrix(x)) .fail_like(cov(1:2))
  has_matrix <- is.matrix(x) || is.matrix(y)
  use <- match.arg(use, c("everything", "complete.obs", "na.or.complete", "pairwise.complete.obs"))
  method <- match.arg(method, c("pearson", "spearman"))
  if (use != "everything") {
    if (has_matrix) .fail_at_limit("In an element, `use` and `na.rm` are only for two vectors.")
    if (length(x) != length(y)) .fail_like(cov(1:2, 1:3))
    is_complete <- !is.na(x) & !is.na(y)
    x <- x[is_complete]
    y <- y[is_complete]
  }
  if (method == "spearman") {
    if (has_matrix) .fail_at_limit("In an element, Spearman's method is only for two vectors.")
    if (anyNA(x) || anyNA(y)) {
      return(NA_real_)
    }
    x <- rank(x)
    y <- rank(y)
  }
  .moments(.centred(x), if (!is.null(y)) .centred(y), is_scaled)
})

library_function(".moments", function(x, y, is_scaled) {
  products <- if (is.null(y)) .products(x, x) else .products(x, y)
  if (NROW(x) < 2L) {
    return(products + NA_real_)
  }
  if (!is_scaled) {
    return(products / (NROW(x) - 1))
  }
  spreads <- .spreads(x)
  others <- if (is.null(y)) spreads else .spreads(y)
  scales <- rep(spreads, NCOL(products)) * rep(others, each = NROW(products))
  products[] <- ifelse(scales == 0, NA_real_, pmax(pmin(products / scales, 1), -1))
  if (is.null(y)) diag(products) <- 1
  products
})

library_function(".spreads", function(x) sqrt(if (is.matrix(x)) unname(colSums(x^2)) else sum(x^2)))

library_function("cov", "costly", function(x, y = NULL, use = "everything", method = "pearson") {
  .association(x, y, use, method, FALSE)
})

library_function("cor", "costly", function(x, y = NULL, use = "everything", method = "pearson") {
  .association(x, y, use, method, TRUE)
})

library_function("crossprod", "costly", function(x, y = NULL) {
  if (is.null(y)) t(x) %*% x else (if (is.matrix(x)) t(x) else x) %*% y
})

library_function("tcrossprod", "costly", function(x, y = NULL) {
  if (is.null(y)) .outer_product(x, x) else .outer_product(x, y)
})

library_function(".outer_product", function(x, y) {
  if (is.matrix(y)) x %*% t(y) else if (is.matrix(x)) x %*% y else matrix(x) %*% t(unname(y))
})

library_function("chol2inv", "costly", function(x) {
  tcrossprod(backsolve(x, .identity(NROW(x))))
})

library_function(".identity", function(n) {
  zeros <- matrix(0, n, n)
  zeros + (row(zeros) == col(zeros))
})

library_function("diag", "sized", function(x = 1, nrow) {
  if (is.matrix(x)) {
    if (!missing(nrow)) .fail_like(diag(diag(2), 2))
    return(.diagonal(x))
  }
  if (missing(nrow) && length(x) == 1L) {
    return(.identity(x[[1]]))
  }
  size <- if (missing(nrow)) length(x) else nrow
  result <- matrix(x[[1]] & FALSE, size, size)
  result[(seq_len(size) - 1L) * as.integer(size + 1) + 1L] <- x
  if (missing(nrow)) rownames(result) <- colnames(result) <- names(x)
  result
})

library_function(".diagonal", function(x) {
  values <- as.vector(x)[(seq_len(min(nrow(x), ncol(x))) - 1L) * (nrow(x) + 1L) + 1L]
  is_named <- !is.null(rownames(x)) && !is.null(colnames(x)) && nrow(x) == ncol(x) &&
    all(rownames(x) == colnames(x))
  if (is_named) setNames(values, rownames(x)) else values
})

library_function("diag<-", function(x, value) {
  if (!is.matrix(x)) .fail_like(`diag<-`(1, 1))
  size <- min(nrow(x), ncol(x))
  if (length(value) != 1L && length(value) != size) .fail_like(`diag<-`(diag(3), 1:2))
  x[(seq_len(size) - 1L) * (nrow(x) + 1L) + 1L] <- value
  x
})

library_function("lower.tri", function(x, diag = FALSE) .below_diagonal(as.matrix(x)) > -diag)
library_function("upper.tri", function(x, diag = FALSE) .below_diagonal(as.matrix(x)) < diag)
library_function(".below_diagonal", function(x) row(x) - col(x))

library_function("scale", function(x, center = TRUE, scale = TRUE) {
  z <- as.matrix(x)
  if (!is.logical(center) && length(center) != ncol(z)) .fail_like(scale(1, 1:2))
  if (!is.logical(scale) && length(scale) != ncol(z)) .fail_like(scale(1, FALSE, 1:2))
  if (!isFALSE(center)) z <- sweep(z, 2, if (isTRUE(center)) colMeans(z, na.rm = TRUE) else center)
  if (isFALSE(scale)) {
    return(z)
  }
  spreads <- sqrt(colSums(z^2, na.rm = TRUE) / pmax(colSums(!is.na(z)) - 1, 1))
  sweep(z, 2, if (isTRUE(scale)) spreads else scale, "/")
})

# A few are drawn again until they are new. More come from a shuffle that stops early.
library_function(".distinct_sample", "random", function(n, size) {
  drawn <- integer(size)
  if (as.double(size) * size <= n) {
    for (k in seq_len(size)) {
      repeat {
        drawn[[k]] <- sample.int(n, 1)
        if (!any(drawn[seq_len(k - 1L)] == drawn[[k]])) break
      }
    }
    return(drawn)
  }
  left <- seq_len(n)
  for (k in seq_len(size)) {
    place <- sample.int(n - k + 1L, 1)
    drawn[[k]] <- left[[place]]
    left[[place]] <- left[[n - k + 1L]]
  }
  drawn
})

# Without replacement, the elements come in the order of exponential times.
library_function(".weighted_sample", "random", function(n, size, replace, prob) {
  if (length(prob) != n) .fail_like(sample.int(2, 1, prob = 1))
  if (!all(is.finite(prob))) .fail_like(sample.int(1, 1, prob = NA))
  if (any(prob < 0)) .fail_like(sample.int(1, 1, prob = -1))
  if (!any(prob > 0)) .fail_like(sample.int(1, 1, prob = 0))
  drawn <- integer(size)
  if (replace || size == 1L) {
    ends <- cumsum(prob / max(prob))
    for (k in seq_len(size)) drawn[[k]] <- .count_up_to(ends, runif(1, 0, ends[[n]])) + 1L
  } else {
    if (sum(prob > 0) < size) .fail_like(sample.int(2, 2, prob = 0:1))
    drawn[] <- order(log(rexp(n)) - log(prob))[seq_len(size)]
  }
  drawn
})

library_function("rmultinom", "random", function(n, size, prob) {
  if (!all(is.finite(prob)) || any(prob < 0) || !any(prob > 0)) .fail_like(rmultinom(1, 1, NA))
  if (!isTRUE(size >= 0)) .fail_like(rmultinom(1, -1, 1))
  counts <- matrix(0L, length(prob), n[[1]], dimnames = list(names(prob), NULL))
  shares <- prob / rev(cumsum(rev(prob)))
  for (j in seq_len(ncol(counts))) {
    left <- as.integer(size)
    for (k in seq_along(prob)) {
      if (left > 0L) left <- left - (counts[[k, j]] <- rbinom(1, left, min(shares[[k]], 1)))
    }
  }
  counts
})

# nolint end
