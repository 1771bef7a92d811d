# A signature has, for each parameter, its name, C type, size, way of passing, element type and
# layout, and what `parameter` in src/code/module.h has of a pointer's target.

# In the order of `passing` in src/code/module.h.
passings <- c("value", "const_pointer", "pointer", "bytes", "unknown", "not_double")

scalar_types <- c(
  "double" = "double", "float" = "float", "bool" = "bool", "__half" = "half",
  "__nv_bfloat16" = "bfloat16",
  "char" = "int8", "signed char" = "int8", "int8_t" = "int8",
  "unsigned char" = "raw", "uint8_t" = "raw", "uchar" = "raw",
  "short" = "int16", "int16_t" = "int16",
  "unsigned short" = "uint16", "uint16_t" = "uint16", "ushort" = "uint16",
  "int" = "integer", "int32_t" = "integer",
  "unsigned int" = "uint32", "unsigned" = "uint32", "uint32_t" = "uint32", "uint" = "uint32",
  "long" = "int64", "long long" = "int64", "int64_t" = "int64", "ptrdiff_t" = "int64",
  "longlong" = "int64",
  "unsigned long" = "uint64", "unsigned long long" = "uint64", "uint64_t" = "uint64",
  "size_t" = "uint64", "ulong" = "uint64", "ulonglong" = "uint64"
)

scalar_sizes <- c(
  double = 8, float = 4, integer = 4, raw = 1, complex = 16, int64 = 8, uint32 = 4, uint64 = 8,
  int8 = 1, int16 = 2, uint16 = 2, bool = 1, half = 2, bfloat16 = 2
)

# The element type for a C type's name, or "" for a struct or void.
element_of <- function(base, is_pointer) {
  if (base %in% c("double2", "cuDoubleComplex")) {
    return(if (is_pointer) "pair" else "complex")
  }
  if (grepl("(^|::)complex<double>$", base)) {
    return("complex")
  }
  layout <- builtin_layout(base)
  if (is.null(layout) || !is_pointer && layout$kind != "scalar") "" else uniform_type(layout)
}

# Gives the tidied `type`, its `passing` and `element`, its `base`, and whether what each star
# points to is const, from the innermost.
read_type <- function(text) {
  text <- gsub("\\b(volatile|restrict|__restrict|__restrict__)\\b", "", text)
  # Stars and consts inside a template's arguments are not this type's own.
  arguments <- c(all_matches(text, "<.*>"), "")[1]
  outer <- sub("\\(\\*\\) *\\[.*|\\[.*|&", "*", sub("<.*>", "", text))
  levels <- strsplit(paste0(sub("\\(.*", "**", outer), " "), "*", fixed = TRUE)[[1]]
  stars <- length(levels) - 1
  base <- paste0(gsub(" +", " ", trimws(gsub("\\bconst\\b", "", levels[1]))), arguments)
  element <- if (stars > 1) "" else element_of(base, stars == 1)
  if (stars == 0) {
    passing <- if (nzchar(element)) "value" else "bytes"
    return(list(type = base, passing = passing, element = element, base = base))
  }
  consts <- grepl("\\bconst\\b", levels[seq_len(stars)])
  marks <- paste0(ifelse(consts[-1], "*const ", "*"), collapse = "")
  list(
    type = paste0(if (consts[1]) "const ", base, " ", marks, "*"),
    passing = if (consts[stars]) "const_pointer" else "pointer",
    element = element, base = base, consts = consts
  )
}

# `known` has the layouts that the compiler gave.
new_signature <- function(parameters, names, sizes, known) {
  parameters <- Map(with_layout, parameters, sizes, list(known))
  column <- function(field, type) vapply(parameters, `[[`, type, field, USE.NAMES = FALSE)
  list(
    name = names %||% character(length(sizes)), type = column("type", ""), size = sizes,
    passing = match(column("passing", ""), passings), element = column("element", ""),
    layout = lapply(parameters, `[[`, "layout"), is_composite = column("is_composite", NA),
    width = column("width", 0L), alignment = column("alignment", 0L),
    fields = lapply(parameters, function(parameter) plain_fields(parameter$layout))
  )
}

with_layout <- function(parameter, size, known) {
  layout <- if (!is.null(parameter$base)) type_layout(parameter, known)
  layout <- if (isTRUE(layout$size == size)) layout else new_layout("opaque", size, 1)
  target <- if (layout$kind == "pointer") layout$of
  is_composite <- !is.null(target) && !isTRUE(target$is_void) && parameter$element == ""
  if (is_composite || layout$kind == "enum") {
    parameter$element <- uniform_type(target %||% layout)
  }
  c(parameter, list(
    layout = layout, is_composite = is_composite, alignment = as.integer(target$alignment %||% 1),
    width = as.integer(if (is.null(target)) 0 else uniform_count(target))
  ))
}

# PTX gives the kind of each parameter's register. Other images give only its size.
revealed_parameter <- function(size, register) {
  type <- switch(register, f64 = "double", f32 = "float", u32 = , s32 = "int")
  if (!is.null(type)) {
    return(read_type(type))
  }
  passing <- if (register %in% c("u64", "s64")) "not_double" else "unknown"
  list(type = sprintf("%d bytes", size), passing = passing, element = "")
}

# `sizes` are the driver's. `declared` is the user's `signature`, or NULL.
kernel_signature <- function(kernel, sizes, declared = NULL) {
  known <- if (length(kernel$types) == length(sizes)) {
    lapply(kernel$types, read_type)
  } else {
    Map(revealed_parameter, sizes, c(kernel$registers, character(length(sizes)))[seq_along(sizes)])
  }
  if (is.null(declared)) {
    return(new_signature(known, kernel$parameter_names, sizes, kernel$layouts))
  }
  declared <- sub("^\\s*\\((.*)\\)\\s*$", "\\1", paste(declared, collapse = ","))
  declarations <- split_parameters(declared)
  if (length(declarations) != length(sizes)) {
    stop_argument(
      "`signature` has %d parameters, and %s() has %d.",
      length(declarations), kernel$name, length(sizes)
    )
  }
  names <- vapply(declarations, parameter_name, "", USE.NAMES = FALSE)
  without_name <- function(declaration, name) {
    last_use <- sprintf("\\b%s\\b(?!.*\\b%s\\b)", name, name)
    if (nzchar(name)) sub(last_use, "", declaration, perl = TRUE) else declaration
  }
  parameters <- lapply(unname(Map(without_name, declarations, names)), read_type)
  for (i in seq_along(sizes)) {
    if (!agrees_with_image(parameters[[i]], known[[i]], sizes[i], is.null(kernel$types))) {
      stop_argument(
        "`signature` gives parameter %d of %s() as %s, but the image has %s.",
        i, kernel$name, parameters[[i]]$type, known[[i]]$type
      )
    }
  }
  new_signature(parameters, names, sizes, kernel$layouts)
}

agrees_with_image <- function(declared, known, size, is_vague) {
  is_pointer <- function(parameter) endsWith(parameter$passing, "pointer")
  if (!is_vague) {
    same_element <- declared$element == known$element || known$element == ""
    return(is_pointer(declared) == is_pointer(known) && same_element && (
      declared$passing != "value" || scalar_sizes[[declared$element]] == size
    ))
  }
  if (declared$passing == "bytes") {
    return(TRUE)
  }
  is_real <- function(parameter) {
    !is_pointer(parameter) && parameter$element %in% c("double", "float")
  }
  declared_size <- if (is_pointer(declared)) 8 else scalar_sizes[[declared$element]]
  declared_size == size && (known$passing == "unknown" || is_real(declared) == is_real(known))
}

format_signature <- function(name, signature) {
  gaps <- ifelse(endsWith(signature$type, "*") | !nzchar(signature$name), "", " ")
  sprintf("%s(%s)", name, paste0(signature$type, gaps, signature$name, collapse = ", "))
}
