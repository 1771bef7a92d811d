# S4 dispatch turns an error in an argument into a plain one, so that a handler for
# cuda_linalg_error would miss backsolve(chol(x), y). So our generics first evaluate the arguments
# that they dispatch on. They keep their environments, and with them their tables of methods.
with_early_arguments <- function(generic) {
  dispatched <- lapply(generic@signature[seq_len(environment(generic)$.SigLength)], as.name)
  forcing <- lapply(dispatched, function(name) bquote(if (!missing(.(name))) .(name)))
  code <- as.call(c(as.name("{"), forcing, body(generic)))
  generic@.Data <- as.function(c(formals(generic), code), environment(generic))
  generic
}

# Loading replaces each generic with the one that all packages share, and then runs this.
setLoadAction(function(namespace) {
  for (name in intersect(getGenerics(namespace), names(namespace))) {
    if (is(namespace[[name]], "standardGeneric")) {
      namespace[[name]] <- with_early_arguments(namespace[[name]])
    }
  }
})
