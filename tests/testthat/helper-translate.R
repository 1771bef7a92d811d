# What one element gives, with the shape that sapply() would take from it.
element_result <- function(f, ...) {
  job <- elements_job(f, list(...), list(), logical(...length()))
  simplified_job(job, 1, NULL, FALSE, NULL)[[1]]
}

# R promises neither NA nor NaN where both meet, and an empty result has no names on the device.
are_close <- function(actual, expected) {
  typeof(actual) == typeof(expected) && length(actual) == length(expected) &&
    (length(actual) == 0 || identical(attributes(actual), attributes(expected))) &&
    all(is.na(actual) == is.na(expected)) &&
    all(actual == expected | abs(actual - expected) < 1e-10 * pmax(abs(expected), 1), na.rm = TRUE)
}

# NULL if the device agrees with R, and else what differs. Either may be an error.
disagreement <- function(actual, expected) {
  shown <- function(x) {
    if (inherits(x, "error")) conditionMessage(x) else strtrim(deparse1(x, control = "exact"), 400)
  }
  agrees <- if (inherits(expected, "error")) {
    inherits(actual, "cuda_element_error") && grepl(shown(expected), shown(actual), fixed = TRUE)
  } else {
    identical(actual, expected) || !is.null(expected) && are_close(actual, expected)
  }
  if (!agrees) sprintf("gives\n%s\nand not\n%s", shown(actual), shown(expected))
}

# Each piece of code runs for each `i`: in R, on a thread, and on a warp. Several share one kernel,
# since a compile takes far longer than a run.
translation_faults <- function(codes, i, scope, together = 8) {
  groups <- split(codes, ceiling(seq_along(codes) / together))
  unlist(use.names = FALSE, lapply(groups, function(group) {
    helpers <- lapply(group, function(code) as.function(c(alist(i = ), code), scope))
    names(helpers) <- paste0("case", seq_along(group))
    calls <- lapply(names(helpers), function(name) call(name, quote(i)))
    body <- if (length(calls) == 1) calls[[1]] else as.call(c(quote(switch), quote(k), calls))
    f <- as.function(c(alist(k = , i = ), body), list2env(helpers, parent = baseenv()))
    Map(first_fault, list(f), seq_along(group), list(i), group)
  }))
}

first_fault <- function(f, k, i, code) {
  for (each in i) {
    expected <- catch(suppressWarnings(f(k, each)))
    for (lanes in c(1, 32)) {
      local_lanes(lanes)
      fault <- disagreement(catch(element_result(f, k, each)), expected)
      if (!is.null(fault)) {
        return(sprintf("%s\nfor i = %s on %d lanes %s", deparse1(code, "\n"), each, lanes, fault))
      }
    }
  }
}

expect_translated <- function(..., i = 1:3, together = 8) {
  faults <- translation_faults(eval(substitute(alist(...))), i, parent.frame(), together)
  testthat::expect(length(faults) == 0, paste(faults, collapse = "\n\n"))
}

expect_like_sapply <- function(x, f, ...) {
  fault <- disagreement(cuda_collect(cuda_sapply(x, f, ...)), sapply(cuda_collect(x), f, ...))
  testthat::expect(is.null(fault), paste(deparse1(body(f)), fault))
}

expect_untranslatable <- function(f, pattern) {
  testthat::expect_error(cuda_sapply(1:2, f), pattern, class = "cuda_translation_error")
}

# Gives each element a warp, or a thread.
local_lanes <- function(lanes, frame = parent.frame()) {
  the$lanes <- lanes
  withr::defer(the$lanes <- NULL, frame)
}
