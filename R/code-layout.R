# A layout says how a C type lies in memory: a list with its `kind`, `size` and `alignment`. Images
# keep layouts, so their fields are a part of the saved format.
#
# scalar   `type`, an element type, and `is_char`
# enum     `of`, a scalar, and the named `values`
# array    `of` and `length`
# pointer  `of` and `is_const`
# record   named `members`, their `starts` in bytes, and perhaps `is_builtin` and `is_dim3`
# opaque   `is_void`. Its size is 0 if that is not known

new_layout <- function(kind, size, alignment, ...) {
  list(kind = kind, size = size, alignment = alignment, ...)
}

scalar_layout <- function(name) {
  type <- scalar_types[[name]]
  size <- scalar_sizes[[type]]
  new_layout("scalar", size, size, type = type, is_char = name == "char")
}

pointer_layout <- function(of, is_const) {
  new_layout("pointer", 8, 8, of = of, is_const = is_const)
}

array_layout <- function(of, length) {
  new_layout("array", of$size * length, of$alignment, of = of, length = length)
}

vector_bases <- c(
  "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "longlong", "ulonglong",
  "float", "double", "__half", "__nv_bfloat16"
)

# Of a number, or one of CUDA's vector types. NULL for any other name.
builtin_layout <- function(name) {
  if (name == "dim3") {
    return(c(builtin_layout("uint3"), is_dim3 = TRUE))
  }
  name <- sub("(short|long) int$", "\\1", name)
  if (name %in% names(scalar_types)) {
    return(scalar_layout(name))
  }
  parts <- regmatches(name, regexec("^(.*)([1-4])(_(16|32)a)?$", name))[[1]]
  if (!isTRUE(parts[2] %in% vector_bases)) {
    return(NULL)
  }
  of <- scalar_layout(sub("^char$", "signed char", parts[2]))
  count <- as.integer(parts[3])
  alignment <- if (count == 3) of$size else min(count * of$size, if (parts[5] == "32") 32 else 16)
  new_layout(
    "record", count * of$size, alignment,
    members = stats::setNames(rep(list(of), count), c("x", "y", "z", "w")[seq_len(count)]),
    starts = (seq_len(count) - 1) * of$size, is_builtin = TRUE
  )
}

# `type` is from read_type(), and `known` has the layouts that a compiler gave.
type_layout <- function(type, known) {
  layout <- known[[type$base]] %||% builtin_layout(type$base) %||%
    new_layout("opaque", 0, 1, is_void = type$base == "void")
  Reduce(pointer_layout, type$consts, layout)
}

# The one element type of a layout that is only numbers of that type, with no gaps. Otherwise "".
uniform_type <- function(layout) {
  switch(layout$kind,
    scalar = layout$type,
    enum = ,
    array = uniform_type(layout$of),
    record = {
      types <- unique(vapply(layout$members, uniform_type, ""))
      is_full <- sum(vapply(layout$members, `[[`, 0, "size")) == layout$size
      if (length(types) == 1 && is_full) types else ""
    },
    ""
  )
}

# The positions of each member's bytes in a record.
member_positions <- function(layout) {
  Map(function(offset, member) offset + seq_len(member$size), layout$starts, layout$members)
}

# How many such numbers it has, or 0.
uniform_count <- function(layout) {
  type <- uniform_type(layout)
  if (type == "") 0 else layout$size / scalar_sizes[[type]]
}

# Whether these are the names of a record's members, in any order.
are_members <- function(names, layout) {
  layout$kind == "record" && length(names) == length(layout$members) &&
    setequal(names, names(layout$members))
}

# What lets C pack a record by itself, if each member is a number or a vector of them. Else NULL.
plain_fields <- function(layout) {
  types <- if (layout$kind == "record") vapply(layout$members, uniform_type, "")
  if (length(types) > 0 && all(nzchar(types))) {
    counts <- vapply(layout$members, uniform_count, 0)
    list(names = names(types), types = types, counts = counts, starts = layout$starts)
  }
}
