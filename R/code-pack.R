# R's values as the bytes of a C type, and back again in the form that they were given.

# `unpack(bytes)` gives the value that those bytes now hold. With NULL, only what its pointers lead
# to has changed. `writes` says whether any of that can, and `downloads` whether it is host data.
new_packed <- function(bytes, unpack, writes = FALSE, downloads = FALSE) {
  list(bytes = bytes, unpack = unpack, writes = writes, downloads = downloads)
}

packed_from <- function(parts, bytes, unpack) {
  has <- function(field) any(vapply(parts, `[[`, NA, field))
  new_packed(bytes, unpack, has("writes"), has("downloads"))
}

# For a value with no pointers. `read(bytes)` gives it anew.
packed_plainly <- function(x, bytes, read) {
  force(x)
  new_packed(bytes, function(bytes) if (is.null(bytes)) x else read(bytes))
}

# The same, with `restore()` applied to what it unpacks.
packed_as <- function(packed, restore) {
  unpack <- packed$unpack
  packed$unpack <- function(bytes) restore(unpack(bytes))
  packed
}

inside <- function(at, part) {
  at$label <- paste(part, "of", at$label)
  at
}

is_words <- function(x) {
  is.character(x) || is.factor(x)
}

# One value of a type.
pack_one <- function(layout, x, at) {
  if (layout$kind == "pointer") {
    return(pack_pointer(layout, x, at))
  }
  if (is.raw(x) && layout$kind != "scalar" && length(x) == layout$size) {
    return(pack_numbers(x, "raw", at))
  }
  switch(layout$kind,
    record = pack_record(layout, x, at),
    array = pack_array(layout, x, at),
    opaque = stop_passing(
      x, at, "Its layout is not known. It takes a raw vector of %d bytes.", layout$size
    ),
    {
      if (!is.atomic(x) || length(x) != 1 || is_array(x)) {
        stop_passing(x, at, "It takes one value.")
      }
      if (uniform_type(layout) %in% c("integer", "int64") && is.na(x)) {
        stop_passing(x, at, "A C integer has no NA.")
      }
      pack_many(layout, x, at)
    }
  )
}

pack_record <- function(layout, x, at) {
  if (is.data.frame(x) && nrow(x) == 1) {
    return(pack_rows(layout, x, at))
  }
  if (is.atomic(x) && !is_array(x) && are_members(names(x), layout)) {
    return(packed_as(pack_record(layout, as.list(x), at), unlist))
  }
  count <- uniform_count(layout)
  if (isTRUE(layout$is_dim3) && is.numeric(x) && is.null(names(x)) && length(x) %in% 1:2) {
    x <- c(x, 1, 1)[1:3]
  }
  if (is.atomic(x) && is.null(names(x)) && !is_array(x) && count_of(x) == count && count > 0) {
    return(pack_parts(x, layout, at))
  }
  if (!is.list(x) || is.data.frame(x) || anyDuplicated(names(x))) {
    stop_passing(
      x, at, "It takes a list with the names %s, %sor a raw vector of %d bytes.",
      quoted(names(layout$members)), if (count > 0) sprintf("%d numbers, ", count) else "",
      layout$size
    )
  }
  extra <- setdiff(names(x), names(layout$members))
  if (length(extra) > 0) {
    stop_passing(
      x, at, "It has no member %s. Its members are %s.", quoted(extra),
      quoted(names(layout$members))
    )
  }
  pack_members(layout, x, 1, pack_one, at)
}

# Columns that are no members are left as they are.
pack_rows <- function(layout, x, at) {
  pack_members(layout, x, nrow(x), pack_many, at)
}

pack_members <- function(layout, x, n, pack, at) {
  names <- names(layout$members)
  if (!all(names %in% names(x))) {
    stop_passing(x, at, "It lacks %s.", quoted(setdiff(names, names(x))))
  }
  rows <- member_positions(layout)
  parts <- lapply(names, function(name) {
    pack(layout$members[[name]], x[[name]], inside(at, sprintf("`%s`", name)))
  })
  bytes <- matrix(as.raw(0), layout$size, n)
  for (k in seq_along(parts)) {
    if (length(parts[[k]]$bytes) != n * length(rows[[k]])) {
      stop_passing(x, at, "Its column `%s` does not have %d rows.", names[k], n)
    }
    bytes[rows[[k]], ] <- parts[[k]]$bytes
  }
  dim(bytes) <- NULL
  packed_from(parts, bytes, function(bytes) {
    bytes <- if (!is.null(bytes)) matrix(bytes, layout$size)
    values <- unclass(x)
    values[names] <- Map(function(part, rows) part$unpack(c(bytes[rows, ])), parts, rows)
    `class<-`(values, oldClass(x))
  })
}

# An R matrix goes to a C array of rank two with the same rows and columns.
pack_array <- function(layout, x, at) {
  if (isTRUE(layout$of$is_char) && is.character(x)) {
    return(pack_text(x, layout$size, at))
  }
  count <- uniform_count(layout)
  is_numbers <- is.atomic(x) && !is_words(x)
  if (is_numbers && length(dim(x)) > 1 && identical(as.double(dim(x)), extents_of(layout))) {
    packed_as(pack_parts(aperm(host_value(x)), layout, at), aperm)
  } else if (is_numbers && length(dim(x)) < 2 && count > 0 && count_of(x) == count) {
    pack_parts(x, layout, at)
  } else if (!is.null(x) && NROW(x) == layout$length) {
    pack_many(layout$of, x, at)
  } else {
    stop_passing(x, at, "It takes %s elements.", paste(extents_of(layout), collapse = " x "))
  }
}

extents_of <- function(layout) {
  if (layout$kind == "array") c(layout$length, extents_of(layout$of))
}

# A value for each element or row of `x`.
pack_many <- function(layout, x, at) {
  x <- host_value(x)
  is_text <- is_words(x)
  if (is.data.frame(x) && layout$kind == "record") {
    pack_rows(layout, x, at)
  } else if (is.list(x) && !is.data.frame(x)) {
    pack_each(layout, x, at)
  } else if (is_text && layout$kind == "enum") {
    pack_enumerators(layout, x, at)
  } else if (is_text && isTRUE(layout$of$is_char)) {
    packed <- pack_each(layout, as.list(as.character(x)), at)
    packed_as(packed, function(text) like_text(unlist(text), x))
  } else if (is_text || !is.atomic(x) || is.null(x)) {
    stop_passing(x, at, "%s", advice_for(layout))
  } else if (layout$kind %in% c("scalar", "enum") || is.complex(x) && uniform_count(layout) == 2) {
    pack_parts(x, layout, at)
  } else if (is.matrix(x) && is.raw(x) && ncol(x) == layout$size) {
    packed_as(pack_numbers(t(x), "raw", at), t)
  } else if (uniform_count(layout) > 0 && NCOL(x) == uniform_count(layout)) {
    pack_matrix(layout, x, at)
  } else if (uniform_count(layout) > 0) {
    stop_passing(x, at, "It takes a matrix with %d columns.", uniform_count(layout))
  } else {
    stop_passing(x, at, "%s", advice_for(layout))
  }
}

# A row for each value. Columns with the members' names may be in any order.
pack_matrix <- function(layout, x, at) {
  if (!is.matrix(x)) {
    return(pack_parts(x, layout, at))
  }
  is_named <- are_members(colnames(x), layout)
  columns <- if (is_named) match(names(layout$members), colnames(x)) else seq_len(ncol(x))
  packed_as(pack_parts(t(x[, columns, drop = FALSE]), layout, at), function(values) {
    t(values)[, order(columns), drop = FALSE]
  })
}

pack_each <- function(layout, x, at) {
  if (layout$size == 0) {
    stop_passing(x, at, "Its layout is not known. It takes a cuda_array or a vector of numbers.")
  }
  parts <- lapply(seq_along(x), function(k) {
    pack_one(layout, x[[k]], inside(at, paste("element", k)))
  })
  packed_from(parts, as.raw(unlist(lapply(parts, `[[`, "bytes"))), function(bytes) {
    x[] <- lapply(seq_along(x), function(k) {
      parts[[k]]$unpack(bytes[(k - 1) * layout$size + seq_len(layout$size)])
    })
    x
  })
}

pack_numbers <- function(x, type, at) {
  x <- host_value(x)
  packed_plainly(x, .Call(C_packed_numbers, x, type, at$label), function(bytes) {
    is_long <- inherits(x, "integer64")
    values <- .Call(C_unpacked_numbers, bytes, type, is_long)
    is_alike <- typeof(values) == typeof(x) && inherits(values, "integer64") == is_long
    attributes(values) <- if (is_alike) attributes(x) else shape_of(x)
    values
  })
}

count_of <- function(x) {
  length(x) * if (is.complex(x)) 2 else 1
}

# The numbers of a layout that has only one type of them. A complex number is two.
pack_parts <- function(x, layout, at) {
  type <- uniform_type(layout)
  if (!is.complex(x) || uniform_count(layout) %% 2 != 0) {
    return(pack_numbers(x, type, at))
  }
  packed_as(pack_numbers(rbind(c(Re(x)), c(Im(x))), type, at), function(parts) {
    `attributes<-`(base::complex(real = parts[1, ], imaginary = parts[2, ]), attributes(x))
  })
}

pack_enumerators <- function(layout, x, at) {
  values <- layout$values
  unknown <- setdiff(as.character(x), names(values))
  if (length(unknown) > 0) {
    stop_passing(unknown[1], at, "Its values are %s.", quoted(names(values)))
  }
  packed <- pack_numbers(unname(values[as.character(x)]), uniform_type(layout), at)
  packed_plainly(x, packed$bytes, function(bytes) {
    like_text(enumerator_names(layout, packed$unpack(bytes)), x)
  })
}

# A kernel may store a number that has no name, as by joining flags.
enumerator_names <- function(layout, numbers) {
  names <- names(layout$values)[match(numbers, layout$values)]
  as.character(ifelse(is.na(names), sprintf("%.0f", numbers), names))
}

like_text <- function(text, x) {
  text <- stats::setNames(as.character(text), names(x))
  if (is.factor(x)) factor(text, union(levels(x), text)) else text
}

# UTF-8 and a zero, in `size` bytes if that is not NULL.
pack_text <- function(x, size, at) {
  if (!is_string(x)) {
    stop_passing(x, at, "It takes one string.")
  }
  bytes <- c(charToRaw(enc2utf8(x)), as.raw(0))
  if (length(bytes) > size %||% Inf) {
    stop_passing(x, at, "It has room for %d bytes and a zero.", size - 1)
  }
  packed_plainly(x, c(bytes, raw((size %||% length(bytes)) - length(bytes))), text_before_zero)
}

text_before_zero <- function(bytes) {
  as_log(rawToChar(bytes[cumsum(bytes == 0) == 0]))
}
