# This file comes last, when every generic exists.

# S4 dispatch turns an error in an argument into a plain one, so that a handler for
# cuda_linalg_error would miss backsolve(chol(x), y). So our generics evaluate the arguments that
# they dispatch on first.
with_early_arguments <- function(generic) {
  dispatched <- generic@signature[seq_len(environment(generic)$.SigLength)]
  forcing <- lapply(dispatched, function(name) bquote(if (!missing(.(as.name(name)))) .(as.name(name))))
  code <- as.call(c(as.name("{"), forcing, body(generic)))
  generic@.Data <- as.function(c(formals(generic), code), environment(generic))
  generic
}

local({
  namespace <- topenv()
  generics <- Filter(function(x) is(x, "standardGeneric"), as.list(namespace))
  list2env(lapply(generics, with_early_arguments), namespace)
})
