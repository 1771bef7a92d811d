# The arguments of a launch that C does not convert by itself.
#
# Each is sent as list(sent, is_output, downloads, result): what C passes in its place, whether the
# launch returns something for it, whether that comes to the host, and a function that gives it.
# `at` is list(label, device, stream), and has no device where no pointer can be passed.

# C calls this.
pack_argument <- function(state, index, x, label, device, stream) {
  layout <- state$signature$layout[[index]]
  at <- list(label = label, device = device, stream = stream)
  if (layout$kind == "pointer") {
    return(sent_pointer(layout, x, at))
  }
  packed <- pack_one(layout, x, at)
  list(
    sent = packed$bytes, is_output = packed$writes, downloads = packed$downloads,
    result = function() packed$unpack(NULL)
  )
}

stop_passing <- function(x, at, advice, ...) {
  stop_argument("Cannot pass %s as %s. %s", describe(x), at$label, sprintf(advice, ...))
}

# For what is likely a mistake, but may be meant, as when an array is only scratch space.
warn_reinterpreted <- function(x, at, advice, ...) {
  message <- sprintf("Passing %s as %s. %s", describe(x), at$label, sprintf(advice, ...))
  warn(message, "cuda_layout_warning")
}

sent_pointer <- function(layout, x, at) {
  if (is_pointer(x)) {
    return(sent_pointer(layout, pointer_array(x), at))
  }
  if (is_array(x)) {
    return(sent_array(layout$of, x, !layout$is_const, at))
  }
  packed <- pack_target(layout$of, x, at)
  sent <- on_device(packed$bytes, at$device)
  # What a kernel does to a table of pointers means nothing in R.
  is_read <- !layout$is_const && (layout$of$kind != "pointer" || !is.list(x) && !is.character(x))
  list(
    sent = sent, is_output = is_read || packed$writes, downloads = is_read || packed$downloads,
    result = function() packed$unpack(if (is_read) download(sent))
  )
}

sent_array <- function(of, x, is_written, at) {
  held <- cuda_type(x)
  wanted <- uniform_type(of)
  is_plain <- of$kind == "scalar" && !wanted %in% c("int8", "bool", "half", "bfloat16")
  is_bytes <- held == "raw" && !is_plain || isTRUE(of$is_void) ||
    of$kind == "pointer" && held %in% c("int64", "uint64")
  is_narrowed <- paste(held, wanted) %in%
    c("logical bool", outer(c("double", "float"), c("half", "bfloat16"), paste))
  is_same <- held == wanted || held == "logical" && wanted == "integer" ||
    held == "complex" && wanted == "double" && uniform_count(of) == 2
  if (wanted == "" && !is_bytes) {
    warn_reinterpreted(x, at, "The kernel gets its bytes as they are. %s", advice_for(of))
  } else if (!is_bytes && !is_narrowed && !is_same) {
    stop_passing(x, at, "%s", conversion_advice(wanted))
  } else if (!is_bytes) {
    check_orientation(of, x, at)
  }
  if (is_narrowed) {
    return(sent_narrowed(x, wanted, is_written, at))
  }
  list(sent = x, is_output = is_written, downloads = FALSE, result = function() x)
}

conversion_advice <- function(type) {
  type <- switch(type, bool = "logical", half = , bfloat16 = "float", type)
  if (type %in% names(element_sizes)) {
    sprintf("Convert it with cuda_array(x, \"%s\").", type)
  } else {
    "Its type does not match."
  }
}

advice_for <- function(of) {
  switch(of$kind,
    scalar = "It takes numbers.",
    enum = sprintf("Its values are %s.", quoted(names(of$values))),
    pointer = "Give a list of arrays, one for each pointer.",
    record = sprintf(
      "Give a data frame with the columns %s, or raw bytes.", quoted(names(of$members))
    ),
    "Give raw bytes, such as cuda_zeros(bytes, \"raw\")."
  )
}

# R fills a matrix by columns, so each column is one struct.
check_orientation <- function(of, x, at) {
  count <- uniform_count(of)
  if (count > 1 && length(dim(x)) == 2 && ncol(x) == count && nrow(x) != count) {
    warn_reinterpreted(
      x, at, "Each %d numbers down a column make one element. If its rows are meant, give t(x).",
      count
    )
  }
}

# No array has this type, so the kernel gets a copy, which then comes back.
sent_narrowed <- function(x, type, is_written, at) {
  largest <- c(half = 65520, bfloat16 = 2^128 - 2^119)[type]
  is_lost <- if (type == "bool") is.na(x) else abs(convert(x, "double")) >= largest & is.finite(x)
  if (any(is_lost)) {
    first <- which.max(is_lost)
    stop_argument(
      "Element %.0f of %s is %s, which the type %s cannot hold.",
      first, at$label, describe(x[[first]]), type
    )
  }
  narrow <- new_array(length(x) * scalar_sizes[[type]], "raw", at$device)
  convert_memory(length(x), x, cuda_type(x), narrow, type)
  result <- function() convert_memory(length(x), narrow, type, x, cuda_type(x))
  list(sent = narrow, is_output = is_written, downloads = FALSE, result = result)
}

# See inst/kernels/convert.cu. Gives `to`.
convert_memory <- function(n, from, from_type, to, to_type, offset = 0, steps = NULL) {
  c_types <- c(
    double = "double", float = "float", integer = "int", logical = "int", raw = "unsigned char",
    complex = "double2", int64 = "long long", uint32 = "unsigned", uint64 = "unsigned long long",
    int8 = "signed char", int16 = "short", uint16 = "unsigned short", bool = "bool",
    half = "half_bits", bfloat16 = "bfloat16_bits", complex_float = "float2"
  )
  name <- sprintf("convert<%s, %s>", c_types[[from_type]], c_types[[to_type]])
  own_kernel("convert.cu", name)(n, from, offset, length(steps) / 2, steps, to, .n = n)
}

# All that a pointer to `of` leads to, from host data.
pack_target <- function(of, x, at) {
  is_numbers <- is.atomic(x) && !is.character(x) && !is.factor(x)
  if (is_one_record(of, x)) {
    pack_one(of, x, at)
  } else if (isTRUE(of$is_char) && is.character(x)) {
    pack_text(x, NULL, at)
  } else if (!is_numbers) {
    pack_many(of, x, at)
  } else if (is.raw(x) && of$kind != "scalar" || isTRUE(of$is_void)) {
    pack_numbers(x, pointer_type_of(x, "double"), at)
  } else if (uniform_type(of) != "") {
    check_orientation(of, x, at)
    packed <- pack_parts(x, of, at)
    if (length(packed$bytes) %% of$size != 0) {
      stop_passing(x, at, "Each element takes %d numbers.", uniform_count(of))
    }
    packed
  } else if (of$kind == "opaque") {
    warn_reinterpreted(x, at, "Its layout is not known, so the kernel gets the bytes as they are.")
    pack_numbers(x, pointer_type_of(x, "double"), at)
  } else {
    stop_passing(x, at, "%s", advice_for(of))
  }
}

is_one_record <- function(layout, x) {
  layout$kind == "record" && !is.data.frame(x) &&
    if (is.list(x)) any(names(x) %in% names(layout$members)) else has_member_names(layout, x)
}

has_member_names <- function(layout, x) {
  length(x) == length(layout$members) && setequal(names(x), names(layout$members))
}

# A pointer inside a struct or a list.
pack_pointer <- function(layout, x, at) {
  if (is.null(x)) {
    return(new_packed(raw(8), function(bytes) NULL))
  }
  if (is.null(at$device)) {
    stop_passing(x, at, "Nothing would keep its memory alive. Give NULL.")
  }
  inner <- sent_pointer(layout, x, at)
  address <- .Call(
    C_packed_address, inner$sent, !layout$is_const, at$stream, layout$of$alignment, at$label
  )
  unpack <- function(bytes) if (inner$is_output) inner$result() else x
  new_packed(address, unpack, inner$is_output, inner$is_output && inner$downloads)
}
