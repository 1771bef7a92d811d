# The rules of reductions and scans.
#
# A reduction works on lines, which are a list of functions. `across()` gives each element its
# line's value. `total()`, `product()` and `size()` give a value for each line.

# Of `x`, as spread() would fill it.
regular_lines <- in_verbs(function(x, count, each) {
  product <- function(v) {
    extents <- c(each, count, length(v) / each / count)
    if (count == 1) prod(v) else reduced_lines(with_dim(v, extents), 2, "prod")
  }
  list(
    across = function(v) spread(v, home_of(x), each), total = function(v) folded(v, count, each),
    product = product, size = function() length(x) / count
  )
})

# The adjoint of `x`, whose lines were reduced to `result` by R's function of this name. Elements
# that tie for an extreme have equal shares.
line_adjoint <- in_verbs(function(name, x, result, g, each = 1, na.rm = FALSE) {
  lines <- regular_lines(x, length(g), each)
  x <- with_dim(x)
  g <- with_dim(g)
  result <- if (!name %in% c("sum", "mean")) with_dim(result)
  across <- lines$across
  kept <- function(v, otherwise = 0) if (na.rm) ifelse(is.na(x), otherwise, v) else v
  size <- function() if (na.rm) lines$total(1 - is.na(x)) else lines$size()
  centred <- function() x - across(lines$total(kept(x)) / size())
  kept(switch(name,
    sum = across(g),
    mean = across(g / size()),
    var = chained(across(2 * g / (size() - 1)), centred()),
    sd = chained(across(ratio(g, (size() - 1) * result)), centred()),
    logSumExp = chained(across(g), exp(x - across(result))),
    prod = chained(across(g), products_of_others(kept(x, 1), lines)),
    max = ,
    min = {
      wins <- is_equal(x, across(result)) + 0
      chained(across(g / lines$total(wins)), wins)
    }
  ))
})

line_reductions <- c("logSumExp", "max", "mean", "min", "prod", "sd", "sum", "var")

# Zeros cannot be divided out. A lone one is kept as a factor, for the second derivative.
products_of_others <- in_verbs(function(x, lines) {
  is_zero <- x == 0
  factors <- ifelse(is_zero, 1, x)
  zeros <- lines$across(lines$total(is_zero + 0)) - is_zero
  lone <- lines$across(lines$total(chained(x, is_zero))) - chained(x, is_zero)
  lines$across(lines$product(factors)) / factors * ifelse(zeros == 0, 1, chained(lone, zeros == 1))
})

is_one_array <- function(arguments) {
  is_array(bottom_of(arguments[[1]])) && !nzchar(tags_of(arguments)[1]) && keeps_missing(arguments)
}

derivative("sum", alist(... = , na.rm = FALSE),
  .each = line_adjoint("sum", piece, result, g, na.rm = na.rm),
  .rule = list(may_wait = is_one_array, uses_all = keeps_missing)
)

joining_data <- function(arguments) {
  is_data <- tags_of(arguments) != "na.rm"
  data <- if (sum(is_data) > 1) list(lifted_call("c", arguments[is_data])) else arguments[is_data]
  c(data, arguments[!is_data])
}

derivative(c("max", "min", "prod"), alist(... = , na.rm = FALSE),
  .each = line_adjoint(step$name, piece, result, g, na.rm = na.rm),
  .rule = list(prepare = joining_data)
)

derivative("mean", alist(x = , trim = 0, na.rm = FALSE, ... = ),
  x = if (trim > 0) stop_other_arguments() else line_adjoint("mean", x, result, g, na.rm = na.rm),
  .rule = list(may_wait = is_one_array, uses_all = keeps_missing)
)

derivative("sd", alist(x = , na.rm = FALSE), x = line_adjoint("sd", x, result, g, na.rm = na.rm))

vector_variance <- function(x, na.rm) {
  var(x, na.rm = na.rm)
}

derivative("vector_variance", alist(x = , na.rm = ),
  x = line_adjoint("var", x, result, g, na.rm = na.rm)
)

derivative("logSumExp", alist(lx = , idxs = NULL, na.rm = FALSE), lx = {
  if (!is.null(idxs)) stop_other_arguments()
  line_adjoint("logSumExp", lx, result, g, na.rm = na.rm)
})

local({
  kinds <- c(
    Sums = "sum", Sums2 = "sum", Means = "mean", Means2 = "mean", Prods = "prod", Vars = "var",
    Sds = "sd", Maxs = "max", Mins = "min", LogSumExps = "logSumExp"
  )
  for (ending in names(kinds)) {
    is_base <- ending %in% c("Sums", "Means")
    rest <- if (is_base) alist(dims = ) else alist(useNames = , refine = , method = )
    formals <- c(alist(x = ), if (!is_base) alist(... = ), alist(na.rm = FALSE), rest)
    eval(bquote(derivative(paste0(c("row", "col"), ending), formals, x = {
      each <- if (startsWith(step$name, "col")) length(x) / length(g) else 1
      if (.(!is_base) && ...length() > 0) stop_other_arguments()
      line_adjoint(.(kinds[[ending]]), x, result, g, each, na.rm)
    }, .rule = list(uses_all = keeps_missing))))
  }
})

# nolint start: object_name_linter. These are base R's names.

# For the margins in a row that spread() can fill, how many elements go by before they change.
margin_stride <- function(x, MARGIN) {
  MARGIN <- if (is.character(MARGIN)) match(MARGIN, names(dimnames(x))) else MARGIN
  is_run <- !anyNA(MARGIN) && all(MARGIN %in% seq_along(dim(x))) && all(diff(MARGIN) == 1)
  if (is_run && length(MARGIN) > 0) prod(dim(x)[seq_len(MARGIN[1] - 1)])
}

# apply() with one of the `line_reductions`, or with cumsum() on a matrix.
reduced_lines <- function(X, MARGIN, name, ...) {
  apply(X, MARGIN, original_function(name), ...)
}

derivative("reduced_lines", alist(X = , MARGIN = , name = , na.rm = FALSE), X = {
  if (name == "cumsum") {
    sums <- later_sums(with_dim(g, c(length(g) / dim(X)[MARGIN], dim(X)[MARGIN])))
    if (MARGIN == 1) t(sums) else sums
  } else {
    line_adjoint(name, X, result, g, margin_stride(X, MARGIN), na.rm)
  }
})

# nolint end

# Down each column, the sum of an element and those after it.
later_sums <- in_verbs(function(m) {
  flipped <- function(x) with_dim(x, dim(m))[rev(seq_len(nrow(m))), , drop = FALSE]
  flipped(reduced_lines(flipped(m), 2, "cumsum"))
})

derivative("diff", alist(x = , lag = 1, differences = 1, ... = ), x = if (length(g) > 0) {
  zeros <- with_dim(zeros_like(g, lag * NCOL(x)), c(lag, NCOL(x)))
  g <- with_dim(g, c(length(g) / NCOL(x), NCOL(x)))
  for (k in seq_len(differences)) {
    g <- rbind(zeros, g) - rbind(g, zeros)
  }
  g
})

derivative("cumsum", alist(x = ), x = rev(cumsum(rev(g))))
derivative("colCumsums", alist(x = ), x = later_sums(g))
derivative("rowCumsums", alist(x = ), x = t(later_sums(t(g))))

derivative(c("cummax", "cummin"), alist(x = ),
  x = unpicked(g, cummax(chained(numbered_like(untracked(g)), with_dim(x) == result)), length(x))
)

# The sums s[i] = g[i] + x[i + 1] * s[i + 1] reach twice as far each time. Dividing by x would be
# quicker, but fails at a zero.
derivative("cumprod", alist(x = ), x = {
  later <- function(v, by) c(v[-seq_len(by)], zeros_like(v, by))
  factors <- if (length(x) > 1) later(with_dim(x), 1)
  for (by in 2^(seq_len(ceiling(log2(max(length(x), 1)))) - 1)) {
    g <- g + chained(factors, later(g, by))
    factors <- chained(factors, later(factors, by))
  }
  chained(g, c(1, with_dim(result))[seq_along(x)])
})

# Each row's place among the sums.
group_places <- function(group, reorder) {
  if (reorder && has_device_elements(group)) {
    return(convert(coded(group, device_among(list(group)))$codes, "double") + 1)
  }
  group <- cuda_collect(group)
  match(group, if (reorder) sort(unique(group), na.last = TRUE) else unique(group))
}

derivative("rowsum", alist(x = , group = , reorder = TRUE, na.rm = FALSE, ... = ),
  x = {
    at <- plain_call("group_places", list(group, reorder))
    starts <- (seq_len(ncol(g)) - 1) * nrow(g)
    at <- if (ncol(g) > 1) outer(beside_others(list(at, g))[[1]], starts, "+") else at
    shares <- picked(with_dim(g), with_dim(at))
    if (na.rm) chained(shares, !is.na(with_dim(x))) else shares
  },
  group = NULL,
  .rule = list(prepare = beside_others)
)
