# factor() and cut(), which give a factor whose codes stay on the device.

# `...` are the arguments of factor().
factor_of <- function(x, ...) {
  found <- coded(x, device_among(list(x)))
  made <- with_argument_errors(factor(found$values, ...))
  looked_up(made, found$codes, new_shape(names = names(x)))
}

make_factor <- function(x, levels = NULL, labels = NULL, exclude = NA, ordered = FALSE) {
  if (is.list(x)) {
    no_kernel("There is no kernel for a factor of a list.")
  }
  given <- c(
    list(exclude = exclude, ordered = ordered),
    if (!missing(levels)) list(levels = levels), if (!missing(labels)) list(labels = labels)
  )
  do.call(factor_of, c(list(x), lapply(given, host_value)))
}

array_mask("factor", make_factor, test = vector_test("x"))
array_mask("as.factor", function(x) factor_of(x))

# Equal intervals over the range, which reach a thousandth of it further at each end.
even_breaks <- function(x, count) {
  if (!is.numeric(count) || is.na(count) || count < 2) {
    stop_argument("invalid number of intervals")
  }
  span <- extremes(x, na.rm = TRUE)
  if (!all(is.finite(span))) {
    stop_argument("`x` must have a finite range, to be cut into a number of intervals.")
  }
  margin <- c(diff(span), abs(span[1]), 1)
  outer <- span + c(-1, 1) * margin[margin > 0][1] / 1000
  ends <- if (span[1] == span[2]) outer else span
  breaks <- seq.int(ends[1], ends[2], length.out = check_extent(count + 1, "breaks"))
  replace(breaks, c(1, length(breaks)), outer)
}

array_method("cut", function(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE,
                             dig.lab = 3L, ordered_result = FALSE, ...) {
  if (common_type(x) == "logical") {
    stop_argument("'x' must be numeric")
  }
  breaks <- host_value(breaks)
  breaks <- if (length(breaks) == 1) even_breaks(x, breaks) else breaks
  breaks <- with_argument_errors(sort(as.double(breaks)))
  model <- with_argument_errors(
    cut(numeric(), breaks, labels, include.lowest, right, dig.lab, ordered_result)
  )
  numbers <- interval_numbers(x, breaks, check_flag(right), check_flag(include.lowest))
  # Intervals may share a label.
  is_labelled <- is.factor(model) && !is.null(labels)
  codes <- c(NA, if (is_labelled) match(labels, levels(model)) else seq_along(breaks[-1]), NA)
  values <- if (is.factor(model)) with_codes(model, codes) else codes
  looked_up(values, pmax(numbers, 0L, na.rm = TRUE))
})
