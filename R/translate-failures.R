# stop() and stopifnot(), and how an element's failure is told.

# R evaluates these on the host, on the numbers that the element reports.
message_functions <- c("paste", "paste0", "sprintf", "gettextf", "format", "round", "signif")

builtin("stop", role = "syntax", function(code, is_wanted) {
  details <- list()
  worded <- function(code) {
    if (is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% message_functions) {
      return(as.call(c(code[[1]], lapply(code[-1], worded))))
    }
    x <- as_labels(translate(code))
    if (!is.null(x$known)) {
      return(x$known[[1]])
    }
    if (length(details) + 1 + is.character(x$tag) > 4) {
      refuse("A message can show at most four values.", "Show fewer.")
    }
    fail_at_limit(term(x$length != 1), "stop() was called, with a vector in its message.")
    as_reported <- function(code) {
      details <<- c(details, copied(code, "double"))
      call("[", quote(.details), length(details))
    }
    number <- as_reported(if (x$type == "double") x$at(0) else c_call("to_double", x$at(0)))
    tag <- if (is.character(x$tag)) as_reported(x$tag) else x$tag
    call("reported_value", number, tag, quote(.strings))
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
    holds <- if (length(holds$known)) isTRUE(holds$known[[1]]) else term(holds$at(0) == 1)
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
    is_limit = isTRUE(site$is_limit),
    r_class = if (inherits(cause, "subscriptOutOfBoundsError")) "subscriptOutOfBoundsError"
  )
}
