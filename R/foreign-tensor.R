# Arrays to and from DLPack's tensors. src/foreign/ holds the tensors themselves.

# list(array, is_bool): what the other library gets. C calls this too.
ready_to_lend <- function(x) {
  is_bool <- cuda_type(x) == "logical" && !is_view(x)
  array <- if (is_bool) {
    with_shape(narrowed(x, "bool", "the array"), shape_of(x))
  } else if (is_view(x)) {
    x
  } else {
    cuda_clone(x)
  }
  list(array = array, is_bool = is_bool)
}

# By DLPack's code and bits: the type in the tensor, and that of its array.
tensor_types <- list(
  "0 8" = c("int8", "integer"), "0 16" = c("int16", "integer"), "0 32" = c("integer", "integer"),
  "0 64" = c("int64", "int64"), "1 8" = c("raw", "raw"), "1 16" = c("uint16", "integer"),
  "1 32" = c("uint32", "uint32"), "1 64" = c("uint64", "uint64"), "2 16" = c("half", "float"),
  "2 32" = c("float", "float"), "2 64" = c("double", "double"), "4 16" = c("bfloat16", "float"),
  "5 64" = c("complex_float", "complex"), "5 128" = c("complex", "complex"),
  "6 8" = c("bool", "logical")
)

# Copies the tensor behind a handle, and closes that. C calls this too.
array_from_tensor <- function(handle) {
  on.exit(.Call(C_handle_close, handle))
  tensor <- .Call(C_tensor_describe, handle)
  types <- if (tensor$type[3] == 1) tensor_types[[paste(tensor$type[1:2], collapse = " ")]]
  if (is.null(types)) {
    stop_argument(
      "No array has the tensor's type, which has the DLPack code %d, %d bits and %d lanes.",
      tensor$type[1], tensor$type[2], tensor$type[3]
    )
  }
  shape <- if (length(tensor$shape) > 0) tensor$shape else 1
  strides <- if (length(tensor$strides) > 0) tensor$strides else rev(dense_strides(rev(shape)))
  # Read in the tensor's own order, which is several times as fast, and leave the rest to aperm().
  order <- base::order(abs(strides))
  is_dense <- all(strides[order] == dense_strides(shape[order]) | shape[order] == 1)
  copy <- new_array(shape[order], types[2], tensor$device)
  steps <- if (!is_dense) c(rbind(shape[order], strides[order]))
  from <- list(array = NULL, offset = tensor$address)
  if (tensor$is_on_host && length(copy) > 0) {
    size <- tensor$type[2] / 8
    reach <- (shape - 1) * strides * size
    from$offset <- -sum(reach[reach < 0])
    from$array <- .Call(C_tensor_upload, handle, from$offset, sum(abs(reach)) + size)
  }
  convert_memory(length(copy), from$array, types[1], copy, types[2], from$offset, steps)
  .Call(C_array_wait, copy)
  if (is.unsorted(order)) aperm(copy, base::order(order)) else copy
}

dense_strides <- function(shape) {
  cumprod(c(1, shape))[seq_along(shape)]
}
