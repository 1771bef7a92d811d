# R code that runs in the middle of one of R's C functions, because that is reading an array: a
# compile, a message or a warning. Some of those functions keep their state in C's static variables,
# which the same functions would overwrite if `code` called them.

interlude <- function(code) {
  frame <- interrupted_frame(sys.nframe())
  interrupted <- frame_function(frame)
  if (identical(interrupted, sprintf) || identical(interrupted, format.default)) {
    restart(interrupted, sys.frame(frame))
  }
  if (!is.null(interrupted)) {
    on.exit(restore_digits(digits_in_use(interrupted, sys.frame(frame))))
  }
  code
}

interrupted_frame <- function(frame) {
  while (identical(frame_home(frame), topenv())) {
    frame <- frame - 1
  }
  # format.default() does its work in an argument of prettyNum().
  if (identical(frame_function(frame), prettyNum)) sys.parents()[frame] else frame
}

# The state of `f` would be lost, so it starts again once its arguments have been read.
restart <- function(f, frame) {
  if (isTRUE(the$is_restarting)) {
    return()
  }
  # If it is still evaluating an argument, it has not begun.
  given <- tryCatch(given_arguments(names(formals(f)), frame), error = function(e) NULL)
  if (!is.null(given)) {
    do.call("return", list(after_reading(f, lapply(given, `[[`, "value"))), envir = frame)
  }
}

after_reading <- function(f, arguments) {
  the$is_restarting <- TRUE
  on.exit(the$is_restarting <- FALSE)
  for (x in Filter(is.atomic, arguments)) {
    c(NULL, x)
  }
  previous <- options(cudar.download_notice = Inf)
  on.exit(options(previous), add = TRUE)
  do.call(f, arguments, quote = TRUE)
}

# What does not print, such as deparse() and write.table(), writes numbers to 15 digits.
digits_in_use <- function(f, frame) {
  is_among <- function(...) any(vapply(list(...), identical, NA, f))
  if (is_among(print.default, format.default, format.info)) {
    tryCatch(frame$digits, error = function(e) NULL) %||% getOption("digits")
  } else if (is_among(cat)) {
    getOption("digits")
  } else {
    15
  }
}

# paste() copies the option to R's C code, which keeps it until the next function that prints.
restore_digits <- function(digits) {
  previous <- options(digits = digits)
  paste()
  options(previous)
}
