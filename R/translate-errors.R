# What cannot be translated, and what an element does wrong: how each is told.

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
  tight <- function(text) gsub("\\s", "", text, useBytes = TRUE)
  found <- grep(tight(deparse(place$code, 500, nlines = 1)), tight(lines), fixed = TRUE, useBytes = TRUE)
  c(found, 1L)[1] + if (is.null(srcref)) 0L else srcref[[1]] - 1L
}

place_text <- function(place) {
  file <- if (!is.null(place$srcref)) utils::getSrcFilename(place$srcref)
  has_file <- length(file) == 1 && grepl("^[^<]", file)
  owner <- if (has_file) file else if (place$name %in% c("function", "FUN", "expr")) "the function" else paste0(place$name, "()")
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
      refuse(sprintf("Its form was not expected (%s).", conditionMessage(e)), "Check that it runs in R.")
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
    "function" = refuse("A function is where numbers are needed.", "Call it, or define the variable that you meant."),
    refuse(
      sprintf("%s is %s, where numbers are needed.", what, describe_input(source_value(x$host))),
      "Take a part of it, or make it a numeric vector or matrix outside the function."
    )
  )
}

describe_input <- function(x) {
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
  "Write the iteration with `while`." = c("optim", "optimize", "uniroot", "nlm", "integrate", "Recall"),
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

# R evaluates these on the host, on the numbers that the element reports.
message_functions <- c("paste", "paste0", "sprintf", "gettextf", "format", "round", "signif")

builtin("stop", role = "syntax", function(code, is_wanted) {
  details <- list()
  worded <- function(code) {
    if (is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% message_functions) {
      return(as.call(c(code[[1]], lapply(code[-1], worded))))
    }
    x <- as_vector_local(translate(code))
    if (!is.null(x$known)) {
      return(x$known[[1]])
    }
    if (length(details) + 1 + is.character(x$tag) > 4) {
      refuse("A message can show at most four values.", "Show fewer.")
    }
    fail_at_limit(term(x$length != 1), "stop() was called, with a vector in its message.")
    value <- if (x$type == "character") c_call("to_double", x$at(0)) else elements_as(x, "double")(0)
    details <<- c(details, copied(value, "double"))
    number <- call("[", quote(.details), length(details))
    if (is.character(x$tag)) {
      details <<- c(details, copied(x$tag))
    }
    call("reported_value", number, if (is.character(x$tag)) call("[", quote(.details), length(details)) else x$tag, quote(.strings))
  }
  pieces <- as.list(code)[-1]
  pieces[c("call.", "domain")] <- NULL
  message <- as.call(c(quote(.makeMessage), lapply(unname(pieces), worded)))
  fail_if(TRUE, list(message = message), details)
})

reported_value <- function(number, tag, strings) {
  type <- local_types[tag + 1]
  if (type == "character") decoded_names(number, strings) else as.vector(number, type)
}

builtin("stopifnot", role = "syntax", function(code, is_wanted) {
  tests <- as.list(code)[-1]
  for (k in seq_along(tests)) {
    x <- as_numbers(translate(tests[[k]]))
    holds <- call_builtin("all", x)
    holds <- if (is.null(holds$known)) c_call("logic::is_true", holds$at(0)) else isTRUE(holds$known[[1]])
    site <- list(message = bquote(untrue_message(.(call("quote", tests[k])), .details)))
    fail_if(term(!(holds & x$tag == 1)), site, list(x$length))
  }
  constant_local(NULL)
})

# R's own words, which quote the test. The test itself is replaced by FALSE.
untrue_message <- function(test, length) {
  scope <- new.env(parent = baseenv())
  stand_in <- as.name(code_line(test[[1]]))
  assign(as.character(stand_in), logical(max(min(length, 2), 1)), scope)
  test[[1]] <- stand_in
  tryCatch(eval(as.call(c(quote(stopifnot), test)), scope), error = conditionMessage)
}

# For the library: fails as its argument does in R.
builtin(".fail_like", role = "syntax", function(code, is_wanted) {
  fail_if(TRUE, list(example = code[[2]]))
})

builtin(".fail_at_limit", function(message) fail_at_limit(TRUE, message$known[[1]]))

builtin(".refuse", function(reason, advice) refuse(reason$known[[1]], advice$known[[1]]))

# `failure` has the `element`, from 1, and the `details`. `strings` decodes those.
stop_element <- function(site, failure, strings) {
  values <- list(.details = failure$details[seq_len(site$details)], .strings = strings)
  cause <- tryCatch(
    suppressWarnings(eval(site$message %||% site$example, values, site$scope %||% topenv())),
    error = identity
  )
  words <- if (is.character(cause)) cause else conditionMessage(cause)
  abort(
    sprintf("In element %.0f: %s\nThat was at %s.", failure$element, words, place_text(site$place)),
    "cuda_element_error",
    element = failure$element, expression = site$place$code, line = place_line(site$place),
    is_limit = isTRUE(site$is_limit), r_class = if (inherits(cause, "subscriptOutOfBoundsError")) "subscriptOutOfBoundsError"
  )
}
