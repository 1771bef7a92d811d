# The translation under way: its lines, its C++ variables, and the places where an element can fail.

tr <- new.env(parent = emptyenv())

# A free variable may be a promise that translates another function, so the outer state is kept.
with_translation <- function(relaxed, code) {
  outer <- as.list(tr)
  on.exit({
    rm(list = names(tr), envir = tr)
    list2env(outer, tr)
  })
  rm(list = names(tr), envir = tr)
  list2env(envir = tr, list(
    relaxed = relaxed, lines = list(), declarations = character(), names = new.env(),
    slots = new.env(), sites = list(), sources = list(), found = new.env(parent = topenv()),
    parameters = list(), functions = list(), strings = character(), tags = character(),
    longest = 0, frames = 0, depth = 0, nesting = 0, size = 0
  ))
  code
}

emit <- function(format, ...) {
  add_line(if (...length() > 0) sprintf(format, ...) else format)
}

# The list is taken out of `tr`, or R would copy it for each line.
add_line <- function(line) {
  force(line)
  lines <- tr$lines
  tr$lines <- NULL
  lines[[length(lines) + 1]] <- line
  tr$lines <- lines
  line
}

emit_call <- function(.name, ...) {
  emit("%s;", c_call(.name, ...))
}

# A call of one of the element's methods that may end it.
emit_checked <- function(.method, ...) {
  emit("if (!%s) return;", c_call(paste0("self.", .method), ...))
}

# A place for lines that are known only later.
new_gap <- function() {
  add_line(new.env(parent = emptyenv()))
}

fill_gap <- function(gap, code) {
  outer <- tr$lines
  on.exit(tr$lines <- outer)
  tr$lines <- as.list(gap$lines)
  code
  gap$lines <- tr$lines
}

all_lines <- function(lines) {
  unlist(lapply(lines, function(line) if (is.environment(line)) all_lines(line$lines) else line))
}

# The number keeps any name of the user's apart from C++'s words and from ours.
fresh_name <- function(hint) {
  stem <- iconv(enc2utf8(hint), "UTF-8", "ASCII", sub = "")
  stem <- gsub("^[0-9_]+|_+$", "", gsub("[^A-Za-z0-9]+", "_", substr(stem, 1, 40)))
  stem <- if (!nzchar(stem)) "v" else if (grepl("^[A-Z0-9]+_", stem)) tolower(stem) else stem
  tr$names[[stem]] <- (tr$names[[stem]] %||% 0) + 1
  sprintf("%s_%.0f", stem, tr$names[[stem]])
}

# All variables are declared at the top, so that R's scopes and jumps need no others.
declare_variable <- function(type, hint = "t", after = "") {
  name <- fresh_name(hint)
  tr$declarations[[name]] <- sprintf("%s %s%s;", type, name, after)
  name
}

# A term that keeps its value when the variables in it change.
copied <- function(x, type = "int") {
  if (!is.character(x)) {
    return(x)
  }
  name <- declare_variable(type)
  emit("%s = %s;", name, c_bare(x))
  name
}

# A term that costs nothing to repeat.
held <- function(x, type = "int") {
  if (is_simple(x)) x else copied(x, type)
}

# The first three are those of inst/kernels/fields.h.
fixed_sites <- c(halted = 0, short_of_cells = 1, other_width = 2)

# `site` says what to do on the host. Up to four `details` go there with it.
fail_if <- function(condition, site, details = list()) {
  if (isFALSE(condition)) {
    return(invisible())
  }
  tr$sites[[length(tr$sites) + 1]] <- c(site, list(place = tr$place, details = length(details)))
  number <- length(tr$sites) + length(fixed_sites) - 1
  leave <- sprintf("return %s;", do.call(c_call, c("self.fail", number, details)))
  if (isTRUE(condition)) {
    emit(leave)
    unreachable()
  }
  emit("if (%s) %s", c_bare(condition), leave)
}

utils::globalVariables(".details")

# The element fails as `example` does in R, which so gives the wording. It may read `.details`.
fail_like <- function(condition, example, ...) {
  fail_if(condition, list(example = substitute(example)), list(...))
}

# For what R allows and the device does not.
fail_at_limit <- function(condition, message) {
  fail_if(condition, list(message = message, is_limit = TRUE))
}

# Whether the code that follows may rely on the condition. If an element then finds it false, the
# function is translated again, and this gives FALSE. So rare cases cost the usual ones nothing.
assumes <- function(condition, what) {
  if (!is.character(condition)) {
    return(condition)
  }
  if (!is_relaxed(what)) {
    fail_if(term(!condition), list(assumption = assumption_key(what)))
  }
  !is_relaxed(what)
}

assumption_key <- function(what, where = tr$call) {
  paste(c(paste0(what, ":"), deparse(where)), collapse = " ")
}

# One kind of assumption is given up everywhere once it has failed so often, to bound the compiles.
most_failures_of_a_kind <- 4

is_relaxed <- function(what) {
  alike <- tr$relaxed[startsWith(tr$relaxed, paste0(what, ":"))]
  length(alike) >= most_failures_of_a_kind || length(alike) > 0 && assumption_key(what) %in% alike
}

relax <- function(key) {
  tr$relaxed <- union(tr$relaxed, key)
}

# For an assumption that code already written has relied on.
start_over <- function(key) {
  relaxed <- c(tr$relaxed, key)
  signalCondition(structure(list(relaxed = relaxed), class = c("start_over", "condition")))
}

# Nothing after a jump or a failure is translated: the nearest if_reached() gives NULL. A condition
# would do, but its handlers take five times the C stack, and that limits how deep code may be.
unreachable <- function() {
  do.call("return", list(NULL), envir = tr$reaching)
}

if_reached <- function(code) {
  outer <- tr$reaching
  on.exit(tr$reaching <- outer)
  tr$reaching <- environment()
  code
}
