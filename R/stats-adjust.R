# p.adjust(), for many tests.

step_up <- function(scaled) rev(cummin(rev(scaled)))

# Each takes the p-values in order from the least, their ranks, and the number of tests.
adjustments <- list(
  holm = function(p, rank, n) cummax((n + 1 - rank) * p),
  hochberg = function(p, rank, n) step_up((n + 1 - rank) * p),
  BH = function(p, rank, n) step_up(n / rank * p),
  BY = function(p, rank, n) {
    harmonic <- if (n < 1000) sum(1 / seq_len(n)) else digamma(floor(n) + 1) - digamma(1)
    step_up(harmonic * n / rank * p)
  }
)

array_mask("p.adjust", function(p, method = stats::p.adjust.methods, n = length(p)) {
  method <- sub("fdr", "BH", match_option(method, stats::p.adjust.methods), fixed = TRUE)
  type <- real_type(p)
  shape <- new_shape(names = names(p))
  p <- convert(flat(p), "double")
  found <- if (method %in% names(adjustments)) sorted_present(p)
  count <- if (is.null(found)) sum(!is.na(p)) else length(found$values)
  n <- if (missing(n)) count else check_number(n)
  if (n < count) {
    stop_argument("`n` is %g, but there are %.0f p-values.", n, count)
  }
  adjusted <- if (n <= 1 || method == "none") {
    p
  } else if (method == "bonferroni") {
    pmin(n * p, 1)
  } else {
    adjust <- adjustments[[method]] %||% no_kernel("Hommel's method has no kernel.")
    ranks <- convert(position_line(count, array_device(p), 1), "double")
    scatter(working_copy(p), found$positions, pmin(adjust(found$values, ranks, n), 1))
  }
  with_shape(convert(adjusted, type), shape)
})
