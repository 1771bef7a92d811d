# Values on their way into a recording, which get patterns, and on their way out, which get code.

# In the order of `pattern_kind` in src/trace/pattern.h.
pattern_kinds <- c(exact = 0L, numbers = 1L, array = 2L, list = 3L, closure = 4L)

# A list that is longer or deeper is a constant.
longest_followed_list <- 1e4
deepest_followed_list <- 32

new_pattern <- function(kind, model, slot = 0L, detail = NULL, attributes = NULL) {
  list(pattern_kinds[[kind]], slot, model, detail, attributes)
}

exact_pattern <- function(x) {
  new_pattern("exact", x)
}

has_device_elements <- function(x) {
  .Call(C_has_device_elements, x)
}

is_followable <- function(x) {
  !is.object(x) && (is.double(x) || is.integer(x) || is.logical(x))
}

is_plain_list <- function(x) {
  typeof(x) == "list" && !isS4(x) && !is_stats_family(x)
}

# Its functions read nothing that can change, so it is a constant.
is_stats_family <- function(x) {
  is_from_stats <- function(f) identical(topenv(environment(f)), asNamespace("stats"))
  inherits(x, "family") && all(vapply(Filter(is.function, unclass(x)), is_from_stats, NA))
}

elements_of_list <- function(x) {
  .Call(C_with_model, x, raw())
}

# Those that say what a value is, and are not data of their own.
structural_attributes <- c("names", "dim", "dimnames", "class", "levels", "row.names", "tsp")

data_attributes <- function(x) {
  all <- if (is.atomic(x) || is_plain_list(x)) attributes(x)
  all[setdiff(names(all), structural_attributes)]
}

# All that is not a list, in `x` and in its attributes.
leaves_of <- function(x) {
  parts <- c(if (is_plain_list(x)) elements_of_list(x), unname(data_attributes(x)))
  c(if (!is_plain_list(x)) list(x), do.call(c, lapply(parts, leaves_of)))
}

# list(value, pattern): what the function gets in the place of `x`, and what a replay must find.
# `site` says where it came from.
follow <- function(x, site, is_from_device = FALSE, depth = 0) {
  if (is.function(x)) {
    return(follow_function(x, site))
  }
  is_list <- is_plain_list(x) && length(x) <= longest_followed_list && depth < deepest_followed_list
  if (!is_list && !has_device_elements(x) && !is_followable(x)) {
    return(list(value = x, pattern = exact_pattern(x)))
  }
  follow_all <- function(all, sites) Map(follow, all, sites, is_from_device, depth + 1)
  apart <- Filter(function(each) is.numeric(each) || is.list(each), data_attributes(x))
  apart <- follow_all(apart, rep(list(site), length(apart)))
  model <- .Call(C_attribute_model, x, names(apart))
  own <- if (is_list) {
    parts <- follow_all(elements_of_list(x), element_sites(x, site))
    value <- .Call(C_with_model, lapply(parts, `[[`, "value"), x)
    list(value = value, kind = "list", slot = 0L, detail = lapply(parts, `[[`, "pattern"))
  } else if (has_device_elements(x)) {
    input <- .Call(C_record_input, x)
    list(value = x, kind = "array", slot = input[[1]], detail = input[[2]])
  } else {
    follow_numbers(x, site, is_from_device)
  }
  for (name in names(apart)) {
    attr(own$value, name) <- apart[[name]]$value
  }
  pattern <- new_pattern(own$kind, model, own$slot, own$detail, lapply(apart, `[[`, "pattern"))
  list(value = own$value, pattern = pattern)
}

follow_numbers <- function(x, site, is_from_device) {
  value <- .Call(C_numbers_follow, x, is_from_device)
  slot <- .Call(C_numbers_about, value)$slot
  the$tracer$origins[[slot]] <- site
  list(value = value, kind = "numbers", slot = slot, detail = list(vector(typeof(x)), length(x)))
}

# An input's elements are called as the user would call them. The arguments have no list to be in.
element_sites <- function(x, site) {
  names <- attr(x, "names") %||% character(length(elements_of_list(x)))
  lapply(seq_along(names), function(k) {
    is_named <- nzchar(names[k]) && !is.na(names[k])
    if (is.null(site$code)) {
      site$code <- as.name(if (is_named) names[k] else "...")
    } else if (isTRUE(site$is_input)) {
      site$code <- if (is_named) call("$", site$code, as.name(names[k])) else call("[[", site$code, k + 0)
    }
    site
  })
}

# Whether a replay could have the same value, with no frame of the function.
is_portable <- function(x) {
  is_bound <- function(leaf) {
    is.function(leaf) && is_user_function(leaf) || is.environment(leaf) && is_inside(leaf)
  }
  !any(vapply(leaves_of(x), is_bound, NA))
}

slot_code <- function(slot) {
  as.call(list(`[[`, quote(.frame), slot))
}

entry_code <- function(entry, ...) {
  as.call(list(.Call, entry, ...))
}

# Code that gives `x` in a replay.
code_of <- function(x, is_result = FALSE) {
  varying_code(x, is_result) %||% call("quote", unwatched(x))
}

# NULL if `x` is a constant.
varying_code <- function(x, is_result) {
  apart <- Filter(Negate(is.null), lapply(data_attributes(x), varying_code, is_result))
  model <- if (is.atomic(x) || is_plain_list(x)) .Call(C_attribute_model, x, names(apart))
  code <- if (is_plain_list(x)) {
    list_code(x, model, is_result)
  } else if (has_device_elements(x)) {
    array_code(x, model, is_result)
  } else if (is.atomic(x)) {
    numbers_code(x, model)
  }
  for (name in names(apart)) {
    code <- code %||% call("quote", .Call(C_with_model, x, model))
    code <- as.call(list(`attr<-`, code, name, apart[[name]]))
  }
  code
}

list_code <- function(x, model, is_result) {
  elements <- elements_of_list(x)
  parts <- lapply(elements, varying_code, is_result)
  is_constant <- vapply(parts, is.null, NA)
  if (all(is_constant)) {
    return(NULL)
  }
  parts[is_constant] <- lapply(elements[is_constant], function(part) call("quote", unwatched(part)))
  code <- as.call(c(list, parts))
  if (is.null(attributes(model))) code else entry_code(C_with_model, code, model)
}

array_code <- function(x, model, is_result) {
  found <- .Call(C_record_export, x)
  if (found[2]) {
    return(slot_code(found[1]))
  }
  is_sole <- is_result && found[3] == 1
  entry_code(C_replay_array, slot_code(found[1]), model, is_sole)
}

numbers_code <- function(x, model) {
  about <- .Call(C_numbers_about, x)
  if (is.null(about)) {
    return(NULL)
  }
  code <- slot_code(about$slot)
  is_as_given <- identical(attributes(about$sample), attributes(model))
  if (is_as_given) code else entry_code(C_with_model, code, model)
}
