# Where locals are kept. A form is what stays known of a local once it is in C++ variables, with NA
# for the rest. A slot is the local that reads those variables, which a key and a form decide.

form_fields <- c("tag", "length", "rows", "columns", "is_matrix")

# The longest vector that is kept in registers.
most_few <- 32

form_of <- function(x) {
  x <- opened(x)
  form <- switch(x$kind,
    list = list_local(lapply(x$parts, form_of), x$is_frame),
    vector = c(
      list(kind = "vector", type = x$type, levels = x$levels),
      lapply(x[form_fields], function(field) if (is.character(field)) NA else as.double(field)),
      list(labels = lapply(x$labels[sort(names(x$labels))], function(y) y$known[[1]] %||% NA))
    ),
    x[names(x) != "is_set"]
  )
  c(form, if (!is.null(x$is_set)) list(is_set = NA))
}

# The form that can hold both. NULL is that of a variable that has no value.
joined_form <- function(x, y) {
  if (is.null(x) || is.null(y)) {
    return(replace(x %||% y, "is_set", NA))
  }
  is_doubtful <- !is.null(x$is_set) || !is.null(y$is_set)
  x$is_set <- y$is_set <- NULL
  kind <- if (identical(x, y)) "same" else if (x$kind == y$kind) x$kind else "clash"
  form <- switch(kind,
    same = x,
    vector = joined_vector_form(x, y),
    list = if (identical(lengths(x), lengths(y)) && identical(names(x$parts), names(y$parts))) {
      list_local(Map(joined_form, x$parts, y$parts), x$is_frame && y$is_frame)
    }
  )
  may_be_function <- any(c(x$kind, y$kind) == "function", x$may_be_function, y$may_be_function)
  form <- form %||% list(kind = "clash", may_be_function = may_be_function)
  c(form, if (is_doubtful) list(is_set = NA))
}

joined_vector_form <- function(x, y) {
  types <- c(x$type, y$type)
  if (!can_mix(types) || !identical(x$levels, y$levels)) {
    return(NULL)
  }
  shared <- function(a, b) if (identical(a, b)) a else NA
  kinds <- sort(union(names(x$labels), names(y$labels)))
  c(
    list(kind = "vector", type = local_types[max(type_tag(types)) + 1], levels = x$levels),
    Map(shared, x[form_fields], y[form_fields]),
    list(labels = lapply(stats::setNames(nm = kinds), function(k) {
      shared(x$labels[[k]], y$labels[[k]])
    })[kinds])
  )
}

# A key is the names of an R variable and of its parts, after a number that tells it from others.
new_key <- function(hint = "t") {
  c(tr$frames <- tr$frames + 1, hint)
}

slot_variable <- function(key, type, field = NULL) {
  id <- paste(c(encodeString(key, quote = "`"), field, type), collapse = " ")
  hint <- paste(c(key[-1], field), collapse = "_")
  tr$slots[[id]] <- tr$slots[[id]] %||% declare_variable(type, hint)
}

storage_class <- function(length) {
  if (is.na(length) || length > most_few) "vector" else if (length > 1) "few" else "one"
}

slot_local <- function(key, form) {
  x <- switch(form$kind,
    list = list_local(part_slots(key, form$parts), form$is_frame),
    vector = vector_slot(key, form),
    form
  )
  x$is_set <- if (!is.null(form$is_set)) slot_variable(key, "bool", "is_set")
  x
}

part_slots <- function(key, forms) {
  Map(slot_local, form = forms, key = part_keys(key, forms))
}

part_keys <- function(key, parts) {
  names <- tags_of(parts)
  is_plain <- nzchar(names) & !duplicated(names)
  lapply(ifelse(is_plain, names, seq_along(parts)), function(name) c(key, name))
}

vector_slot <- function(key, form) {
  class <- storage_class(form$length)
  type <- c_type(form$type)
  name <- slot_variable(key, switch(class,
    one = type, few = sprintf("few<%s, %.0f>", type, form$length), sprintf("vector<%s>", type)
  ))
  field <- function(which, type = "int") {
    if (is.na(form[[which]])) slot_variable(key, type, which) else form[[which]]
  }
  at <- function(k) if (class == "one") name else sprintf("%s[%s]", name, c_bare(k))
  length <- if (is.na(form$length)) paste0(name, ".length") else form$length
  x <- new_local(form$type, length, at, field("tag"), is_cheap = TRUE)
  if (!identical(form$is_matrix, 0)) {
    is_matrix <- if (is.na(form$is_matrix)) field("is_matrix", "bool") else TRUE
    x[shape_fields] <- list(field("rows"), field("columns"), is_matrix)
  }
  x$labels <- Map(label_slot, form$labels, names(form$labels), list(key), list(x))
  x$levels <- form$levels
  c(x, list(key = key, variable = name, class = class))
}

label_slot <- function(labels, which, key, x) {
  length <- x[[label_extents[which]]]
  if (is.character(labels)) {
    constant_local(labels)
  } else if (keeps_labels()) {
    vector_slot(c(key, paste(which, "labels")), form_of(blank_labels(length)))
  } else {
    forgotten_labels(length)
  }
}

# `x` is NULL if the variable has no value. Its labels must not read the slot.
write_slot <- function(slot, x) {
  if (!is.null(slot$is_set) && !identical(slot$is_set, x$is_set)) {
    emit("%s = %s;", slot$is_set, c_text(!is.null(x)))
  }
  if (is.null(x)) {
    return(invisible())
  }
  lines <- length(tr$lines)
  x <- opened(x)
  switch(slot$kind, list = Map(write_slot, slot$parts, x$parts), vector = write_vector(slot, x))
  if (!is.null(x$is_set) && length(tr$lines) > lines) {
    tr$lines <- c(append(tr$lines, sprintf("if (%s) {", x$is_set), lines), "}")
  }
}

write_vector <- function(slot, x) {
  fields <- c("tag", if (!isFALSE(slot$is_matrix)) shape_fields)
  fields <- Filter(function(f) is.character(slot[[f]]) && !identical(slot[[f]], x[[f]]), fields)
  # They may read what is about to change.
  values <- lapply(x[fields], copied)
  for (which in names(Filter(function(labels) !is.null(labels$variable), slot$labels))) {
    labels <- x$labels[[which]] %||% blank_labels(x[[label_extents[which]]])
    write_elements(slot$labels[[which]], labels)
  }
  write_elements(slot, x)
  for (field in fields) {
    emit("%s = %s;", slot[[field]], c_bare(values[[field]]))
  }
}

write_elements <- function(slot, x) {
  name <- slot$variable
  if (identical(name, x$variable) || is_known_as(slot$length, 0)) {
    return(invisible())
  }
  at <- elements_as(x, slot$type)
  if (slot$class == "one") {
    return(emit("%s = %s;", name, c_bare(at(0))))
  }
  value <- c_lambda(at)
  keeps_length <- slot$class == "few" || identical(x$length, paste0(name, ".length"))
  others <- if (keeps_length) gsub(sprintf("\\b%s(\\[k\\]|\\.length)", name), "", value) else value
  target <- name
  if (mentions(others, name)) {
    target <- declare_variable(sub(" \\w+;$", "", tr$declarations[[name]]))
  }
  if (slot$class == "few") {
    emit("self.fill(%s, %s);", target, value)
  } else {
    emit_checked("store", target, x$length, value)
  }
  if (target != name) {
    emit("exchange(%s, %s);", name, target)
  }
}

# A copy that nothing else changes.
stored <- function(x, key = new_key()) {
  slot <- slot_local(key, form_of(x))
  write_slot(slot, x)
  if (slot$kind == "vector") {
    slot$host <- x$host
  }
  slot
}

# For a local whose elements will be read several times.
reused <- function(x) {
  if (x$kind != "vector" || x$is_cheap) {
    return(x)
  }
  copy <- stored(reshaped(x))
  x$cell <- NULL
  fields <- c("at", "is_cheap", "is_fixed", "variable")
  x[fields] <- copy[fields]
  x
}

# A vector of doubles in scratch memory, for a function of inst/kernels/translated to work in.
working_vector <- function(length, at = NULL, type = "double") {
  name <- declare_variable(sprintf("vector<%s>", type))
  if (is.null(at)) {
    emit_checked("reserve", name, length)
  } else {
    emit_checked("store", name, length, c_lambda(at))
  }
  name
}

working_copy_of <- function(x) {
  working_vector(x$length, elements_as(x, "double"))
}

working_local <- function(name, length, type = "double") {
  force(name)
  new_local(type, length, function(k) sprintf("%s[%s]", name, c_bare(k)), is_cheap = TRUE)
}

# Whether a variable can stand for the local with no copy.
is_lasting <- function(x) {
  x$kind != "vector" || x$is_fixed && all(vapply(x$labels, `[[`, NA, "is_fixed"))
}

is_in_place <- function(x, key) {
  is_lasting(x) || identical(x$key, key)
}

# What the variable with this key holds once it is given `x`.
kept_as <- function(key, x) {
  if (x$kind == "list") {
    keys <- part_keys(key, x$parts)
    moves <- !as.logical(Map(is_in_place, x$parts, keys))
    if (sum(moves) > 1 || any(vapply(x$parts, `[[`, "", "kind") == "list")) {
      x$parts <- Map(staged_part, x$parts, keys)
    }
    x$parts[] <- Map(kept_as, keys, x$parts)
    return(x)
  }
  if (is_in_place(x, key)) {
    return(x)
  }
  has_own_labels <- keeps_labels() && any(vapply(x$labels, function(y) is.null(y$known), NA))
  stored(if (has_own_labels) stored(x) else x, key)
}

# The new parts of a list may read its old ones, so they are all worked out first.
staged_part <- function(x, key) {
  if (x$kind == "list") {
    x$parts <- Map(staged_part, x$parts, part_keys(key, x$parts))
  }
  if (is_in_place(x, key)) x else stored(x)
}
