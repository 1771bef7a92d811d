profiled_compile <- function(image) {
  image
}
