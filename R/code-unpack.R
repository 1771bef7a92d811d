# The value of bytes where no form was given, as for a module's variable.

# A list for a struct, and a data frame for several.
plain_value <- function(layout, bytes) {
  if (layout$kind == "record") {
    Map(plain_value, layout$members, lapply(member_positions(layout), function(at) bytes[at]))
  } else if (layout$kind == "array" && !isTRUE(layout$of$is_char)) {
    plain_values(layout$of, matrix(bytes, layout$of$size))
  } else {
    drop(plain_values(layout, matrix(bytes)))
  }
}

# A value, or a row, for each column of bytes.
plain_values <- function(layout, bytes, is_member = FALSE) {
  type <- uniform_type(layout)
  if (layout$kind == "array" && isTRUE(layout$of$is_char)) {
    apply(bytes, 2, text_before_zero)
  } else if (layout$kind == "record" && (type == "" || !is_member)) {
    columns <- Map(function(member, rows) {
      plain_values(member, bytes[rows, , drop = FALSE], TRUE)
    }, layout$members, member_positions(layout))
    structure(columns, class = "data.frame", row.names = .set_row_names(ncol(bytes)))
  } else if (type == "") {
    t(bytes)
  } else {
    numbers <- .Call(C_unpacked_numbers, c(bytes), type, FALSE)
    count <- uniform_count(layout)
    if (layout$kind == "enum") {
      return(enumerator_names(layout, numbers))
    }
    names <- if (length(layout$members) == count) list(NULL, names(layout$members))
    if (count == 1) numbers else matrix(numbers, ncol = count, byrow = TRUE, dimnames = names)
  }
}
