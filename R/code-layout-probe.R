# Asks a compiler for layouts, by inst/kernels/layout.h.

# The layouts of those types that are the user's own, by name. One that the compiler cannot describe
# is left out, and then takes only bytes.
probe_layouts <- function(types, source, texts, layout_bytes) {
  types <- Filter(function(type) type != "void" && is.null(builtin_layout(type)), types)
  if (length(types) == 0) {
    return(NULL)
  }
  words <- list(members = member_words(texts), enumerators = enumerator_words(texts))
  probe <- function(types) {
    bytes <- attempt(layout_bytes(layout_source(source, types, words)))
    if (is.raw(bytes)) stats::setNames(read_layouts(bytes, words), types)
  }
  probe(types) %||% if (length(types) > 1) do.call(c, lapply(types, probe))
}

# The words that end a declarator inside the braces after one of these keywords.
words_in_bodies <- function(texts, keywords, ends) {
  body <- paste0("\\b(?:", keywords, ")\\b[^;{}]*+\\K(\\{(?:[^{}]++|(?1))*+\\})")
  bodies <- paste(unlist(lapply(texts, all_matches, body)), collapse = " ")
  setdiff(all_matches(bodies, paste0("\\b(?!__)[A-Za-z_]\\w*+(?=\\s*", ends, ")")), cpp_keywords)
}

member_words <- function(texts) {
  ends <- "(?:[;,\\[={)]|:(?!:)|__attribute__|__align__|alignas)"
  union(c("x", "y", "z", "w"), words_in_bodies(texts, "struct|class|union", ends))
}

enumerator_words <- function(texts) {
  words_in_bodies(texts, "enum", "[,=}]")
}

layout_source <- function(source, types, words) {
  numbers <- lapply(words, function(each) toString(seq_along(each)))
  header <- without_comments(read_text(package_path("kernels", "layout.h")))
  # The source may have macros of these names.
  needed <- setdiff(c(identifiers(header), unlist(words)), c(cpp_keywords, "defined"))
  source$code <- paste(collapse = "\n", c(
    source$code, "", sprintf("#undef %s", needed[!startsWith(needed, "__")]), header,
    "namespace cudar_layout {",
    sprintf("CUDAR_MEMBER(%d, %s)", seq_along(words$members), words$members),
    sprintf("CUDAR_ENUMERATOR(%d, %s)", seq_along(words$enumerators), words$enumerators),
    sprintf("typedef describer<words<%s>, words<%s>> chosen;", numbers[[1]], numbers[[2]]), "}",
    sprintf(
      "__device__ auto cudar_layouts = cudar_layout::chosen::describe<%s>();",
      toString(gsub("(anonymous namespace)::", "", types, fixed = TRUE))
    )
  ))
  # The header needs the default standard, C++17.
  source$options <- source$options[!grepl("^--?std[= ]c\\+\\+(03|11|14)$", source$options)]
  source
}

probed_scalars <- c(
  "double", "float", "bool", "char", "signed char", "unsigned char", "short", "unsigned short",
  "int", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "__half",
  "__nv_bfloat16"
)

# The row of inst/kernels/layout.h is somewhere in the bytes: its count, a mark, and its numbers.
read_layouts <- function(bytes, words) {
  start <- grepRaw("uclayout", bytes, fixed = TRUE)
  number_at <- function(at, count) {
    halves <- matrix(readBin(bytes[at + seq_len(8 * count) - 1], "integer", 2 * count), 2)
    halves[is.na(halves)] <- -2^31
    halves[1, ] %% 2^32 + halves[2, ] * 2^32
  }
  numbers <- number_at(start + 8, number_at(start - 8, 1) - 1)
  position <- 0
  reader <- list(words = words, take = function() numbers[position <<- position + 1])
  reader$layout <- function(kind = reader$take()) layout_readers[[kind + 1]](reader)
  until_end(reader, reader$layout)
}

# A list of `read(number)` for each number before the next -1.
until_end <- function(reader, read) {
  found <- list()
  while ((number <- reader$take()) >= 0) {
    found[[length(found) + 1]] <- read(number)
  }
  found
}

layout_readers <- list(
  opaque = function(reader) {
    size <- reader$take()
    new_layout("opaque", size, reader$take(), is_void = size == 0)
  },
  scalar = function(reader) scalar_layout(probed_scalars[reader$take()]),
  enum = function(reader) {
    layout <- new_layout("enum", reader$take(), reader$take(), of = reader$layout())
    value <- function(word) stats::setNames(reader$take(), reader$words$enumerators[word])
    layout$values <- c(numeric(), unlist(until_end(reader, value)))
    # Compilers differ on the sign of a plain enum, and R's integers have one.
    if (layout$of$type == "uint32" && all(layout$values < 2^31)) {
      layout$of <- scalar_layout("int")
    }
    layout
  },
  array = function(reader) {
    length <- reader$take()
    array_layout(reader$layout(), length)
  },
  pointer = function(reader) {
    is_const <- reader$take() == 1
    pointer_layout(reader$layout(), is_const)
  },
  record = function(reader) {
    layout <- new_layout("opaque", reader$take(), reader$take())
    found <- until_end(reader, function(word) {
      list(name = reader$words$members[word], offset = reader$take(), layout = reader$layout())
    })
    record_layout(layout, found[order(vapply(found, `[[`, 0, "offset"))])
  }
)

# It stays opaque if members overlap, as in a union, or leave a gap that is not padding.
record_layout <- function(opaque, found) {
  members <- stats::setNames(lapply(found, `[[`, "layout"), vapply(found, `[[`, "", "name"))
  offsets <- vapply(found, `[[`, 0, "offset")
  ends <- c(0, unname(offsets + vapply(members, `[[`, 0, "size")))
  starts <- c(offsets, opaque$size)
  alignments <- 2^(0:log2(opaque$alignment))
  is_padding <- function(end, start) start %in% (ceiling(end / alignments) * alignments)
  if (length(found) == 0 || !all(mapply(is_padding, ends, starts))) {
    return(opaque)
  }
  new_layout("record", opaque$size, opaque$alignment, members = members, starts = offsets)
}
