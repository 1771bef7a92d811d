# approx(), approxfun() and ecdf(), which search their knots.

# list(x, y) in order of x, with ties merged by the function `ties`.
knots_of <- function(x, y, ties, warns_of_ties, na.rm, device) {
  if (is.null(y) && (is.list(x) || is.matrix(x))) {
    no_kernel("On the device, give the coordinates as `x` and `y`.")
  }
  if (is.null(y)) {
    return(knots_of(position_line(length(x), device, 1), x, ties, FALSE, na.rm, device))
  }
  if (length(x) != length(y)) {
    stop_argument("'x' and 'y' lengths differ")
  }
  knots <- lapply(list(x = x, y = y), function(z) convert(flat(on_device(z, device)), "double"))
  if (anyNA(knots$x) && !check_flag(na.rm)) {
    stop_argument("approx(x,y, .., na.rm=FALSE): NA values in x are not allowed")
  }
  if (check_flag(na.rm) && (anyNA(knots$x) || anyNA(knots$y))) {
    knots <- lapply(knots, `[`, !is.na(knots$x) & !is.na(knots$y))
  }
  if (identical(ties, "ordered")) knots else merged_knots(knots, ties, warns_of_ties)
}

merged_knots <- function(knots, ties, warns) {
  groups <- grouped(knots$y, knots$x)
  if (length(groups$cells) == length(knots$x)) {
    return(list(x = groups$cells, y = groups$values))
  }
  if (warns) {
    warn("collapsing to unique 'x' values", "cuda_ties_warning")
  }
  merge <- if (is.function(ties)) segment_entry(ties, knots$y, "one")
  merge <- merge %||% no_kernel("There is no kernel for this `ties`.")
  list(x = groups$cells, y = convert(merge(groups$values, groups$starts), "double"))
}

# `curve` has the variables that stats keeps with such a function: x, y, method, yleft, yright, f.
# `type` is the one that `x` came in.
curve_values <- function(curve, v) {
  count <- length(curve$x)
  if (count == 0 || length(curve$y) != count) {
    stop_argument("The function is damaged: its `x` and `y` do not match.")
  }
  type <- if (is_array(v)) real_type(v) else "double"
  if (!is_array(v)) {
    # Beside floats, R's numbers are rounded to float.
    v <- on_device(with_argument_errors(as.double(v)), array_device(curve$x))
    v <- convert(v, curve$type)
  }
  v <- convert(flat(v), "double")
  passed <- searched("not_above", curve$x, v)
  lower <- pmax(passed - 1, 0, na.rm = TRUE)
  ends <- lapply(list(lower, pmin(lower + 1, count - 1)), function(at) {
    list(x = gather(curve$x, at), y = gather(curve$y, at))
  })
  left <- ends[[1]]
  right <- ends[[2]]
  between <- if (curve$method == 1) {
    left$y + (right$y - left$y) * ((v - left$x) / (right$x - left$x))
  } else {
    # A side with no weight may be infinite.
    (if (curve$f < 1) left$y * (1 - curve$f) else 0) + if (curve$f > 0) right$y * curve$f else 0
  }
  inside <- choose_by(v == left$x, left$y, choose_by(passed == count, curve$yright, between))
  convert(choose_by(passed == 0, curve$yleft, inside, unknown = v), type)
}

# A function of stats' kind, whose methods find these variables beside it. It answers R's numbers
# with R's numbers, for the sake of plot() and integrate().
curve_function <- function(...) {
  curve <- list2env(list(...), parent = topenv())
  cuda_compute(curve$x)
  cuda_compute(curve$y)
  f <- function(v) {
    values <- curve_values(parent.env(environment()), v)
    if (is_array(v)) values else cuda_collect(values)
  }
  environment(f) <- curve
  f
}

# With no `ties`, they are merged by their mean, with a warning.
interpolator <- function(x, y, method, yleft, yright, rule, f, ties = NULL, na.rm,
                         device = device_of(x, y)) {
  ties <- if (!missing(ties)) ties
  method <- match(match_option(method, c("linear", "constant")), c("linear", "constant"))
  knots <- knots_of(x, y, ties %||% mean, is.null(ties), na.rm, device)
  if (sum(!is.na(knots$y)) < 3 - method) {
    stop_argument(c("need at least two non-NA values to interpolate", "zero non-NA points")[method])
  }
  if (!is.numeric(rule) || !length(rule) %in% 1:2 || anyNA(rule)) {
    stop_argument("`rule` must be one or two of the numbers 1 and 2, not %s.", describe(rule))
  }
  if (method == 2 && (check_number(f) < 0 || f > 1)) {
    stop_argument("`f` must be from 0 to 1, not %s.", describe(f))
  }
  beyond <- function(given, side, at) {
    if (missing(given)) {
      return(if (rep_len(rule, 2)[side] != 1) knots$y[at] else NA_real_)
    }
    with_argument_errors(as.double(cuda_collect(given))[1])
  }
  curve_function(
    x = knots$x, y = knots$y, method = method, f = f, na.rm = na.rm,
    type = if (is_array(x) && !is.null(y)) real_type(x) else "double",
    yleft = beyond(yleft, 1, 1), yright = beyond(yright, 2, length(knots$y))
  )
}

array_mask("approxfun", interpolator, arrays = c("y", "x"))

approximated <- function(x, y = NULL, xout, method = "linear", n = 50, yleft, yright, rule = 1,
                         f = 0, ties = NULL, na.rm = TRUE) {
  device <- device_of(x, y, if (!missing(xout)) xout)
  ties <- if (!missing(ties)) ties
  curve <- interpolator(x, y, method, yleft, yright, rule, f, ties, na.rm, device)
  if (missing(xout)) {
    n <- check_whole(ceiling(check_number(n)), 1, .Machine$integer.max, "n")
    knots <- environment(curve)$x
    xout <- seq.int(knots[1], knots[length(knots)], length.out = n)
  }
  list(x = xout, y = curve(xout))
}

array_mask("approx", approximated, arrays = c("y", "x", "xout"))

calling_own <- function(call) {
  bquote(`attr<-`(.(call), "call", sys.call()))
}

array_mask("ecdf", finish = calling_own, function(x) {
  common_type(x)
  values <- sort(convert(flat(x), "double"))
  if (length(values) == 0) {
    stop_argument("'x' must have 1 or more non-missing values")
  }
  knots <- filtered(values, marks_of(starts_run(values)))
  shares <- searched("not_above", values, knots) / length(values)
  steps <- curve_function(
    x = knots, y = shares, method = 2L, f = 0, na.rm = TRUE, yleft = 0, yright = 1,
    nobs = length(values), type = real_type(x)
  )
  structure(steps, class = c("ecdf", "stepfun", "function"), call = sys.call(sys.parent()))
})
