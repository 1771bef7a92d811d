# Turns preprocessed CUDA into C++ that the emulator's prelude can run.

# Returns the code, and the name and symbol of each kernel in the order of its table.
translate_for_emulator <- function(code, templates) {
  plain <- masked(code)
  if (grepl("\\b(asm|__asm|__asm__)\\b", plain, perl = TRUE)) {
    stop_unsupported(paste(
      "The emulator cannot run inline assembly. Put a plain version of it under",
      "#ifdef __CUDAR_EMULATOR__."
    ))
  }
  # Our table would get the blame for a brace that the source leaves open.
  if (length(all_matches(plain, "\\{")) > length(all_matches(plain, "\\}"))) {
    return(list(code = translate_shared(code)))
  }
  defined <- Filter(function(kernel) !kernel$is_template, find_kernels(plain))
  tight <- function(x) gsub("\\s", "", x)
  defined <- defined[!tight(kernel_names(defined)) %in% tight(templates)]
  kernels <- c(defined, lapply(templates, function(name) list(name = name, max_threads = "1024")))
  names <- kernel_names(kernels)
  is_overloaded <- names %in% names[duplicated(names)]
  symbols <- ifelse(is_overloaded, paste0(names, "#", seq_along(names)), names)

  rows <- vapply(seq_along(kernels), function(i) {
    address <- paste0("&", names[i])
    if (is_overloaded[i]) {
      parameters <- paste(kernels[[i]]$parameters, collapse = ", ")
      address <- sprintf("(void (*)(%s))%s", parameters, address)
    }
    sprintf(
      "cudar_kernel<%d, %s>(%s, %s, %s),", i, address, quoted(symbols[i]), address,
      kernels[[i]]$max_threads
    )
  }, "")
  table <- c("extern \"C\" CUDAR_EXPORT const emulator_kernel cudar_kernels[] = {", rows, "{}};")
  list(
    code = c(translate_shared(code), "# 1 \"name\"", table),
    kernels = stats::setNames(names, symbols)
  )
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
  code <- gsub(dynamic, reference, code, perl = TRUE)
  static <- "\\b(static[ \t]+)?((volatile|__device__)[ \t]+)?__shared__([ \t]+static)?\\b"
  gsub(static, "static \\2", code, perl = TRUE)
}

# The module's symbol table spells out the type of each kernel.
emulated_kernels <- function(bytes, names) {
  found <- grepRaw("_Z[0-9L]+cudar_signatureILi[A-Za-z0-9_]+", bytes, value = TRUE, all = TRUE)
  symbols <- vapply(found, rawToChar, "")
  numbers <- as.integer(sub("^_Z[0-9L]+cudar_signatureILi([0-9]+).*", "\\1", symbols))
  Map(
    function(name, symbol) list(name = name, types = signature_types(symbol)),
    names, symbols[match(seq_along(names), numbers)]
  )
}
