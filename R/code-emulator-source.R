# Turns preprocessed CUDA into C++ that the emulator's prelude can run.

# Each template to instantiate follows the source after this word, since it may use macros.
template_mark <- "cudar_template"

# Returns the code, and in the order of their tables, the variables and each kernel's name and
# symbol.
translate_for_emulator <- function(code, templates) {
  expanded <- all_matches(as_log(code), paste0("\\b", template_mark, "\\b\\K[^;]*"))
  code <- without(code, paste0("\\b", template_mark, "\\b[^;]*;"))
  plain <- with_letters(masked(code))
  if (grepl("\\b(asm|__asm|__asm__)\\b", plain, perl = TRUE)) {
    stop_beyond_emulator("cannot run inline assembly.")
  }
  # Our table would get the blame for a brace that the source leaves open.
  if (length(all_matches(plain, "\\{")) > length(all_matches(plain, "\\}"))) {
    return(list(code = translate_shared(code)))
  }
  defined <- Filter(function(kernel) !kernel$is_template, find_kernels(plain))
  tight <- function(x) gsub("\\s", "", x)
  defined <- defined[!tight(kernel_names(defined)) %in% tight(expanded)]
  names <- c(kernel_names(defined), templates)
  is_overloaded <- names %in% names[duplicated(names)]
  symbols <- ifelse(is_overloaded, paste0(names, "#", seq_along(names)), names)
  rows <- c(
    vapply(seq_along(defined), function(i) table_row(defined[[i]], i, symbols[i]), ""),
    sprintf(
      "constexpr auto cudar_row_%1$d = cudar_kernel<%1$d, &%2$s>(%3$s, &%2$s);",
      length(defined) + seq_along(templates), expanded,
      encodeString(utils::tail(symbols, length(templates)), quote = "\"")
    )
  )
  scopes <- c(vapply(defined, kernel_scope, ""), character(length(templates)))
  variables <- find_variables(plain)
  tables <- c(
    "static const emulator_kernel cudar_kernels[] = {",
    sprintf("%s::cudar_row_%d,", scopes, seq_along(names)), "{}};",
    "static const emulator_variable cudar_variables[] = {",
    sprintf(
      "cudar_variable<%1$d>(\"%2$s\", ::%2$s),", length(names) + seq_along(variables), variables
    ),
    "{}};", "static cudar_emulator::unit cudar_unit(cudar_kernels, cudar_variables);"
  )
  list(
    code = c(translate_shared(code), "# 1 \"name\"", rows, tables),
    kernels = stats::setNames(names, symbols), variables = variables
  )
}

# GCC's preprocessor writes a letter beyond ASCII by its number.
with_letters <- function(code) {
  found <- gregexpr("\\\\U[0-9a-f]{8}", code, perl = TRUE)
  numbers <- strtoi(substring(regmatches(code, found)[[1]], 3), 16)
  `regmatches<-`(code, found, value = list(intToUtf8(numbers, multiple = TRUE)))
}

kernel_scope <- function(kernel) {
  sub("(^|::)[^:<]+(<.*)?$", "", kernel$name)
}

# The cast picks the kernel from all that share its name, which may include a math function such as
# norm(). The row goes in the kernel's namespace, where its types and bounds mean the same.
table_row <- function(kernel, number, symbol) {
  address <- sprintf("(void (*)(%s))&::%s", paste(kernel$parameters, collapse = ", "), kernel$name)
  row <- sprintf(
    "constexpr auto cudar_row_%1$d = cudar_kernel<%1$d, %2$s>(%3$s, %2$s, cudar_bound%4$s);",
    number, address, quoted(symbol), kernel$bounds
  )
  if (kernel$cluster != "()") {
    extents <- substring(kernel$cluster, 2)
    row <- sprintf(
      "%1$s static cudar_cluster cudar_cluster_%2$d(cudar_row_%2$d, %3$s;", row, number, extents
    )
  }
  scope <- kernel_scope(kernel)
  if (nzchar(scope)) sprintf("namespace %s { %s }", scope, row) else row
}

# Blocks run one at a time, so static shared memory is a static variable. A dynamic array becomes a
# reference to the runtime's pointer.
translate_shared <- function(code) {
  qualifiers <- "(?:(?:volatile|__device__|__align__\\s*\\(\\w+\\))\\s+)*"
  dynamic <- paste0(
    "\\b(?:extern\\s+(?:\"C\"\\s+)?", qualifiers, "__shared__|__shared__\\s+extern)\\b",
    "([^;]*?)\\b(\\w+)\\s*\\[\\s*\\]([^;]*);"
  )
  reference <- "static \\1 (*const &\\2)\\3 = (decltype(\\2))cudar_runtime.dynamic_shared;"
  aligned <- paste0("\\b__shared__\\s+(alignas\\s*", balanced_parentheses, ")")
  static <- "\\b(static[ \t]+)?((volatile|__device__)[ \t]+)?__shared__([ \t]+static)?\\b"
  code <- replace_in_code(dynamic, reference, code)
  code <- replace_in_code(aligned, "\\1 __shared__", code)
  replace_in_code(static, "static \\2", code)
}

# Leaves string and character literals alone.
replace_in_code <- function(pattern, replacement, code) {
  pattern <- paste0("(?:", pattern, ")|(?:", literals, ")(*SKIP)(*FAIL)")
  as_bytes(gsub(pattern, replacement, code, perl = TRUE, useBytes = TRUE))
}

# The module's symbol table spells out the type in each row of its tables.
signature_symbols <- function(bytes, count) {
  found <- grepRaw("_Z[0-9L]+cudar_signatureILi[A-Za-z0-9_]+", bytes, value = TRUE, all = TRUE)
  symbols <- vapply(found, rawToChar, "")
  numbers <- as.integer(sub("^_Z[0-9L]+cudar_signatureILi([0-9]+).*", "\\1", symbols))
  symbols[match(seq_len(count), numbers)]
}

emulated_kernels <- function(symbols, names) {
  Map(
    function(name, symbol) list(name = name, types = signature_types(symbol)),
    names, symbols[seq_along(names)]
  )
}
