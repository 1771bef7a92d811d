# How what cannot be translated is told.

code_line <- function(code) {
  lines <- deparse(code, 80, nlines = 2)
  paste0(strtrim(trimws(lines[1]), 100), if (length(lines) > 1 || nchar(lines[1]) > 100) " ...")
}

is_block <- function(code) {
  is.call(code) && identical(code[[1]], quote(`{`))
}

# A place is the user's innermost call, with its function. Lines are those of the file if R has
# kept the source, and else those of the function as it prints.
place_line <- function(place) {
  srcref <- place$srcref
  if (is.null(srcref) && !is_block(place$body)) {
    return(1L)
  }
  lines <- if (!is.null(srcref)) quietly(as.character(srcref))
  lines <- lines %||% deparse(as.function(c(place$formals, list(place$body))), 500)
  # R prints a call alone on other lines than within a function, so all spaces are left out.
  tight <- function(text) gsub("\\s", "", text, useBytes = TRUE)
  ends <- cumsum(nchar(tight(lines), "bytes"))
  text <- paste(tight(lines), collapse = "")
  found <- 0
  for (code in list(place$statement, place$code)) {
    start <- tight(deparse(code, 500, nlines = 1))
    places <- gregexpr(start, text, fixed = TRUE, useBytes = TRUE)[[1]]
    found <- c(places[places >= found], found)[1]
  }
  sum(ends < found) + if (is.null(srcref)) 1L else srcref[[1]]
}

place_text <- function(place) {
  file <- if (!is.null(place$srcref)) utils::getSrcFilename(place$srcref)
  has_file <- length(file) == 1 && grepl("^[^<]", file)
  has_name <- !place$name %in% c("function", "FUN")
  owner <- if (has_file) file else if (has_name) paste0(place$name, "()") else "the function"
  sprintf("`%s`, in line %d of %s", code_line(place$code), place_line(place), owner)
}

refuse <- function(reason, advice = NULL) {
  place <- tr$place
  what <- if (is.null(place)) "the function" else place_text(place)
  abort(
    paste(c(sprintf("Cannot translate %s.", what), reason, advice), collapse = "\n"),
    "cuda_translation_error",
    expression = place$code, line = if (!is.null(place)) place_line(place)
  )
}

# The translator's own code stops at arguments that R would refuse too, such as those of pmax(). An
# error from one of the user's promises stays as it is.
refusing_odd_code <- function(code) {
  withCallingHandlers(code, error = function(e) {
    if (!inherits(e, "cuda_error") && !isTRUE(tr$is_reading)) {
      reason <- sprintf("Its form was not expected (%s).", conditionMessage(e))
      refuse(reason, "Check that it runs in R.")
    }
  })
}

refuse_kind <- function(x, name = NULL) {
  what <- if (is.null(name %||% x$hint)) "An argument" else sprintf("`%s`", name %||% x$hint)
  switch(x$kind,
    empty = refuse(sprintf("%s is missing, with no default.", what), "Give it a value."),
    clash = refuse(
      sprintf("%s is a different kind of object on different paths.", what),
      "Give it numbers on all of them, or lists with the same names."
    ),
    list = refuse(
      sprintf("A %s is where numbers are needed.", if (x$is_frame) "data frame" else "list"),
      "Take a part of it with `$`, or use unlist()."
    ),
    "function" = refuse(
      "A function is where numbers are needed.", "Call it, or define the variable that you meant."
    ),
    refuse(
      sprintf("%s is %s, where numbers are needed.", what, describe_input(source_value(x$host))),
      "Take a part of it, or make it a numeric vector or matrix outside the function."
    )
  )
}

describe_input <- function(x) {
  if (is_tracked(x)) {
    stop_no_rule(tracked_reader()$call)
  }
  if (length(dim(x)) > 2) sprintf("an array of %d dimensions", length(dim(x))) else describe(x)
}

refuse_arguments <- function(name, formals, given = NULL) {
  odd <- given[nzchar(given) & is.na(pmatch(given, names(formals), duplicates.ok = TRUE))]
  reason <- if (length(odd) > 0) {
    sprintf("In an element, %s() has no argument `%s`.", name, odd[1])
  } else {
    sprintf("These arguments do not suit %s().", name)
  }
  refuse(reason, sprintf("It takes (%s).", toString(names(formals))))
}

# For each piece of advice, the functions that it is for.
function_advice <- list(
  "An element can only return numbers. Return what you want to see, and print it in R." =
    c("print", "cat", "message", "str", "writeLines", "plot", "browser"),
  "Elements give no warnings. Use stop(), or return a flag." = "warning",
  "Strings cannot be made in an element. Return numbers, and label them in R." =
    c("paste", "paste0", "sprintf", "format", "as.character", "nchar", "substr", "toupper"),
  "A function can change only its own variables. Return the value, and assign that." =
    c("<<-", "assign"),
  "Call set.seed() once, outside the function. Each element has its own stream." = "set.seed",
  "Test for the bad case with `if`, and return NA." = c("try", "tryCatch"),
  "Fit it by solve(crossprod(X), crossprod(X, y)), in a loop if it needs weights." =
    c("lm", "glm", "lm.fit", "glm.fit", "qr", "qr.solve", "~", "coef", "summary"),
  "Write its formula with mean(), sd(), pt() and their kin." =
    c("t.test", "cor.test", "chisq.test", "wilcox.test", "prop.test", "binom.test"),
  "Write the iteration with `while`." =
    c("optim", "optimize", "uniroot", "nlm", "integrate", "Recall"),
  "Use sapply() or a `for` loop." = c("lapply", "Map", "mapply", "Reduce", "Filter", "do.call"),
  "Use a matrix, or a list() of vectors." = c("data.frame", "array"),
  "Number the groups, and use tabulate() or sapply() over them." =
    c("factor", "table", "tapply", "split", "cut", "ave", "aggregate")
)

refuse_function <- function(name) {
  advice <- Filter(function(names) name %in% names, function_advice)
  label <- if (grepl("^[[:alpha:].]", name)) paste0(name, "()") else sprintf("`%s`", name)
  refuse(
    sprintf("%s cannot run in an element.", label),
    c(names(advice), "Write it with the functions in ?\"cuda-language\", or call it beforehand.")[1]
  )
}
