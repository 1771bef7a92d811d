# Classes and state that other files need as the package is built, so this file comes first.

the <- new.env(parent = emptyenv())

#' @rdname cuda_array
#' @export
setClass("cuda_array", representation(cell = "externalptr", shape = "list"))

# The signatures of a two-argument method that needs at least one array.
array_pairs <- list(
  c("cuda_array", "cuda_array"), c("cuda_array", "ANY"), c("ANY", "cuda_array")
)

# Gives a function of base R or stats an S4 method for arrays. The generic is the one that Matrix
# uses too, and its default is the function itself, so other objects see no change.
array_method <- function(name, method, signatures = list("cuda_array")) {
  where <- topenv(parent.frame())
  suppressMessages(setGeneric(name, where = where))
  for (signature in signatures) {
    setMethod(name, signature, method, where = where)
  }
}

# For roxygen: the aliases that R CMD check wants for the S4 methods of these generics.
method_aliases <- function(generics) {
  aliases <- lapply(generics, function(generic) {
    methods <- findMethods(generic, where = topenv())
    sprintf("%s,%s-method", generic, gsub("#", ",", names(methods), fixed = TRUE))
  })
  own <- Filter(function(generic) exists(generic, topenv(), inherits = FALSE), generics)
  paste("@aliases", paste(c(own, unlist(aliases)), collapse = " "))
}
