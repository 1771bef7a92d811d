# Copies on a device, between arrays and types that no array has.

# A raw array with the elements of `x` as this type.
narrowed <- function(x, type, label) {
  largest <- c(half = 65520, bfloat16 = 2^128 - 2^119)[type]
  is_lost <- if (type == "bool") is.na(x) else abs(convert(x, "double")) >= largest & is.finite(x)
  if (any(is_lost)) {
    first <- which.max(is_lost)
    stop_argument(
      "Element %.0f of %s is %s, which the type %s cannot hold.",
      first, label, describe(x[[first]]), type
    )
  }
  narrow <- new_array(length(x) * scalar_sizes[[type]], "raw", array_device(x))
  convert_memory(length(x), x, cuda_type(x), narrow, type)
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
