# R code that runs in the middle of one of R's C functions, because that is reading an array: a
# compile, a message or a warning. Some of those functions keep their state in C's static variables,
# which the same functions would overwrite if `code` called them.

interlude <- function(code) {
  frame <- interrupted_frame(sys.nframe())
  interrupted <- frame_function(frame)
  if (identical(interrupted, sprintf)) {
    restart_sprintf(sys.frame(frame))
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
  frame
}

# The text that sprintf() has made so far would be lost, so it starts again with downloads.
restart_sprintf <- function(frame) {
  if (exists(".is_restarted", frame, inherits = FALSE)) {
    return()
  }
  # If it is still evaluating an argument, it has made no text.
  arguments <- tryCatch(eval(quote(list(fmt, ...)), frame), error = function(e) NULL)
  if (!is.null(arguments)) {
    frame$.is_restarted <- TRUE
    text <- do.call("sprintf", lapply(arguments, host_value), quote = TRUE)
    do.call("return", list(text), envir = frame)
  }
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
