# R's functions that are written in plain R over the others, and translated like any helper. They
# are never run by R. A name with a dot is for the translator alone.

# `...` is the function, after any role.
library_function <- function(names, ...) {
  builtin(names, ...elt(...length()), c("library", if (...length() > 1) ..1))
}

# nolint start: object_name_linter. These are base R's names.

library_function(".subscripts", function(i, n) {
  if (is.logical(i)) {
    return(seq_len(n)[as.logical(i)])
  }
  i <- as.integer(i)
  if (!any(i < 0L, na.rm = TRUE)) {
    return(i[is.na(i) | i > 0L])
  }
  if (anyNA(i) || any(i > 0L)) .fail_like((1:2)[c(-1, 1)])
  is_kept <- rep(TRUE, n)
  for (j in i) if (j < 0L && -j <= n) is_kept[[-j]] <- FALSE
  which(is_kept)
})

library_function(".cells", function(pairs, rows, columns) {
  i <- as.integer(pairs[, 1])
  j <- as.integer(pairs[, 2])
  if (any(i < 0L | j < 0L, na.rm = TRUE)) .fail_like(diag(2)[cbind(-1, 1)])
  if (any(i > rows | j > columns, na.rm = TRUE)) .fail_like(diag(2)[cbind(3, 1)])
  (i + (j - 1L) * rows) * (i > 0L & j > 0L)
})

library_function(".real_range", function(from, to) {
  steps <- seq_len(abs(to[[1]] - from[[1]]) + 1 + 2^-23) - 1
  x <- from[[1]] + if (from[[1]] <= to[[1]]) steps else -steps
  if (x[[1]] == trunc(x[[1]]) && max(abs(x)) <= 2147483647) as.integer(x) else x
})

library_function(".repeated", function(x, times) {
  if (length(times) == 1) {
    return(rep(x, times[[1]]))
  }
  if (length(times) != length(x) || anyNA(times) || any(times < 0)) .fail_like(rep(1, -1))
  ends <- cumsum(as.integer(times))
  x[findInterval(seq_len(sum(as.integer(times))) - 1L, ends) + 1L]
})

library_function(c("seq", "seq.int"), "sized", function(from, to, by, length.out, along.with) {
  if (!missing(along.with)) {
    .counted_steps(from, to, by, length(along.with))
  } else if (!missing(length.out)) {
    .counted_steps(from, to, by, ceiling(length.out))
  } else if (!missing(by)) {
    .steps_up_to(from, to, by)
  } else if (missing(to)) {
    if (length(from) == 1) 1:from else seq_along(from)
  } else {
    .checked_end(if (missing(from)) 1 else from):.checked_end(to)
  }
})

library_function(".checked_end", function(x) {
  if (length(x) != 1L || !is.finite(x)) stop("'from' and 'to' must each be one finite number")
  x
})

library_function(".steps_up_to", function(from = 1, to = 1, by) {
  if (.checked_end(from) == .checked_end(to)) {
    return(from)
  }
  if ((to - from) / by < 0) .fail_like(seq(1, 2, by = -1))
  x <- from + (0:trunc((to - from) / by + 1e-10)) * by
  if (by > 0) pmin(x, to) else pmax(x, to)
})

library_function(".counted_steps", function(from = 1, to, by = 1, count) {
  steps <- seq_len(count) - 1L
  if (missing(to)) {
    return(if (missing(from) && missing(by)) steps + 1L else from + steps * by)
  }
  if (missing(from)) {
    return(to - rev(steps) * by)
  }
  if (!missing(by)) .fail_like(seq(1, 2, 1, 2))
  last <- max(length(steps) - 1L, 1L)
  stride <- (.checked_end(to) - as.double(.checked_end(from))) / last
  x <- as.double(ifelse(steps == last, to, from + steps * stride))
  if (is.integer(from) && is.integer(to) && (to - from) %% last == 0L) as.integer(x) else x
})

library_function("head", function(x, n = 6L) {
  kept <- seq_len(if (n < 0) max(NROW(x) + n, 0) else min(n, NROW(x)))
  if (is.matrix(x) || .is_frame(x)) x[kept, , drop = FALSE] else x[kept]
})

library_function("tail", function(x, n = 6L) {
  count <- as.integer(if (n < 0) max(NROW(x) + n, 0) else min(n, NROW(x)))
  kept <- seq_len(count) + (NROW(x) - count)
  if (is.matrix(x) || .is_frame(x)) x[kept, , drop = FALSE] else x[kept]
})

library_function("append", function(x, values, after = length(x)) {
  c(x[seq_len(min(after, length(x)))], values, x[seq_len(max(length(x) - after, 0)) + after])
})

library_function("replace", function(x, list, values) {
  x[list] <- values
  x
})

library_function(".lagged", function(x, lag) {
  earlier <- seq_len(max(NROW(x) - lag, 0L))
  if (is.matrix(x)) {
    x[earlier + lag, , drop = FALSE] - x[earlier, , drop = FALSE]
  } else {
    x[earlier + lag] - unname(x)[earlier]
  }
})

library_function("diff", "costly", function(x, lag = 1L, differences = 1L) {
  if (lag < 1 || differences < 1) .fail_like(diff(1:2, 0))
  if (missing(differences)) {
    return(.lagged(x, as.integer(lag)))
  }
  for (step in seq_len(differences)) x <- .lagged(x, as.integer(lag))
  x
})

library_function("isTRUE", function(x) is.logical(x) && length(x) == 1L && !is.na(x) && x)
library_function("isFALSE", function(x) is.logical(x) && length(x) == 1L && !is.na(x) && !x)
library_function("xor", function(x, y) (x | y) & !(x & y))
library_function("anyNA", "costly", function(x) any(is.na(x)))
library_function("factorial", function(x) gamma(x + 1))
library_function("lfactorial", function(x) lgamma(x + 1))
library_function("dim", function(x) if (is.matrix(x) || .is_frame(x)) c(nrow(x), ncol(x)))
library_function(".present", function(x) x[!is.na(x)])

library_function("dim<-", function(x, value) {
  if (is.null(value)) {
    return(as.vector(x))
  }
  if (length(value) != 2) .fail_at_limit("An element has only vectors and matrices.")
  if (prod(value) != length(x)) .fail_like(`dim<-`(1:3, c(1, 2)))
  matrix(x, value[[1]], value[[2]])
})

library_function("match", "costly", function(x, table, nomatch = NA_integer_) {
  found <- rep(as.integer(nomatch), length(x))
  for (i in seq_along(x)) {
    sought <- x[[i]]
    for (j in seq_along(table)) {
      if (isTRUE(sought == table[[j]]) || .same_gap(sought, table[[j]])) {
        found[[i]] <- j
        break
      }
    }
  }
  found
})

library_function(".same_gap", function(x, y) {
  is.na(x) && is.na(y) && (is.double(x) && is.nan(x)) == (is.double(y) && is.nan(y))
})
library_function("%in%", "costly", function(x, table) match(x, table, 0L) > 0L)
library_function("duplicated", "costly", function(x) {
  if (is.matrix(x)) .fail_at_limit("In an element, only a vector can be searched for repeats.")
  match(x, x) < seq_along(x)
})

library_function("unique", "costly", function(x) {
  unname(x)[!duplicated(x)]
})

library_function("tabulate", "sized", function(bin,
                                               nbins = max(1L, as.integer(bin), na.rm = TRUE)) {
  counts <- integer(nbins)
  for (k in as.integer(bin)) {
    if (!is.na(k) && k >= 1L && k <= length(counts)) counts[[k]] <- counts[[k]] + 1L
  }
  counts
})

library_function("findInterval", "costly", function(x, vec) {
  if (anyNA(vec) || any(diff(as.double(vec)) < 0, na.rm = TRUE)) .fail_like(findInterval(1, 2:1))
  found <- integer(length(x))
  for (i in seq_along(x)) found[[i]] <- if (is.na(x[[i]])) NA else .count_up_to(vec, x[[i]])
  found
})

library_function(".count_up_to", function(sorted, x) {
  low <- 0L
  high <- length(sorted)
  while (low < high) {
    middle <- high - (high - low) %/% 2L
    if (sorted[[middle]] <= x) low <- middle else high <- middle - 1L
  }
  low
})

library_function("anyDuplicated", function(x) c(which(duplicated(x)), 0L)[[1]])
library_function("union", "costly", function(x, y) unique(c(x, y)))
library_function("setdiff", "costly", function(x, y) unique(x[!x %in% y]))
library_function("intersect", "costly", function(x, y) unique(c(x[x %in% y], y[0])))

library_function("na.omit", function(object) {
  if (is.matrix(object)) object[rowSums(is.na(object)) == 0, , drop = FALSE] else .present(object)
})

# nolint end
