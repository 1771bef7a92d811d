#' A window on part of an array
#'
#' A slice such as `x[, 2]` is a new array, so a [kernel][cuda_kernel] that writes to it leaves `x`
#' as it was. A view is `x`'s own memory: a kernel or [cuda_copy()] writes through it to `x`, and it
#' shows every later write to `x`. It keeps `x` alive, and raises `cuda_handle_error` once `x` has
#' been [freed][cuda_free].
#'
#' To all other code a view is an array with the elements that it shows at that time. What is
#' computed from it, even by `dim<-`, is an ordinary array, and so is a view that has been saved.
#' Assignment makes new arrays too. So `view[] <- 0` leaves `x` as it was, where `cuda_copy()` would
#' write to it, and after `x[1] <- 0` an earlier view stays with the old `x`.
#'
#' As with any array, nothing stops a kernel that runs past a view's end. It reaches the rest of
#' `x`, which even the [emulator] allows.
#'
#' Views work in a [graph][cuda_graph]. [cuda_jit()] runs a function that uses one, and does not
#' replay it. A view lets [Python][cuda_address] share an array's memory too.
#'
#' @param x A `cuda_array`, or a view of one.
#' @param from The first element, counted from 1 in R's order. Column `j` of a matrix starts at
#'   `(j - 1) * nrow(x) + 1`.
#' @param length The number of elements. The default is all the rest. A view that would reach past
#'   the end of `x` is an error.
#' @return A `cuda_array`: a plain vector, or with neither `from` nor `length` the shape of `x`.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' count <- cuda_kernel("__global__ void count(double *x) { x[threadIdx.x] = threadIdx.x + 1; }")
#' m <- cuda_zeros(c(3, 3))
#' count(cuda_view(m, from = 4, length = 3), .block = 3)
#' cuda_copy(c(-1, -2), cuda_view(m, 8))
#' m[]
#' @export
cuda_view <- function(x, from = NULL, length = NULL) {
  .Call(C_view_new, x, from, length)
}

is_view <- function(x) {
  .Call(C_is_view, x)
}
