# How an area declares its rows. Reading an area does no work, so that a run can choose among them.

declared <- new.env()

read_area <- function(area) {
  declared$rows <- list()
  source(sprintf("bench/areas/%s.R", area), local = new.env(parent = globalenv()))
  declared$rows
}

declare <- function(name, kind, ..., base = FALSE, cold = FALSE) {
  declared$rows[[name]] <- list(name = name, kind = kind, base = base, cold = cold, ...)
}

# Data that is made when a row first names it.
lazily <- function(...) {
  code <- eval(substitute(alist(...)))
  for (name in names(code)) {
    do.call(delayedAssign, list(name, code[[name]], parent.frame(), parent.frame()))
  }
}

# A row whose `code` is timed, beside the peers' row of the same name.
# - `target` is the speed-up to reach against the eager peers or, with `of_all`, the fastest of all,
#   or the one that `against` names.
# - `check` turns the result into a number, which the peers must match within `tolerance`.
# - `calls` says how often the code repeats the work that the row names.
# - `base` runs the same code in base R too.
# - `cold` gives the row a new R with empty caches, and records its first run. That may take
#   `warm_up_target` seconds more than a warm one.
timed <- function(name, code, target = NA, check = magnitude, tolerance = 1e-8, calls = 1,
                  base = FALSE, cold = FALSE, warm_up_target = NA, of_all = FALSE,
                  against = NULL, home = parent.frame()) {
  declare(
    name, "timed",
    code = substitute(code), home = home, target = target, check = check, tolerance = tolerance,
    calls = calls, base = base, cold = cold, warm_up_target = warm_up_target, of_all = of_all,
    against = against
  )
}

# A row with no peer, whose `code` calls report_bound().
bounded <- function(name, code, cold = FALSE, home = parent.frame()) {
  declare(name, "bounded", code = substitute(code), home = home, cold = cold)
}

# The geometric mean of the speed-ups of the rows named in `parts`.
averaged <- function(name, parts, target) {
  declare(name, "averaged", parts = parts, target = target)
}

magnitude <- function(x) sum(abs(x))

mean_square <- function(x) mean(x^2)

# For results whose order matters.
weighted_magnitude <- function(x) sum(abs(x) * (noise(length(x)) + 0.5))
