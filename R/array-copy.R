#' Copy into an array, in place
#'
#' Overwrites the elements of `to`, as a [kernel][cuda_kernel] that writes to it would, and
#' allocates no new array. Use it to give a [graph][cuda_graph] new input, to copy inside one, or to
#' fill an array on another device.
#'
#' Between two GPUs the copy is queued, after the work on both, and does not pass through R. For a
#' new array on another device, use `with_cuda_device(device, cuda_array(x))`.
#'
#' @param from A `cuda_array` of the same type and length, on any device, or an R vector of the same
#'   length, which is converted.
#' @param to A `cuda_array`. It keeps its shape. A slice is a new array, so to change part of one in
#'   place give a [cuda_view()].
#' @return `to`, invisibly.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_zeros(c(2, 2))
#' cuda_copy(1:4, x)
#' x[]
#' @export
cuda_copy <- function(from, to) {
  invisible(.Call(C_copy_into, from, to))
}
