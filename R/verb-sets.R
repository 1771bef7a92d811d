# union() and its kin, for numbers.

# As an array with no names.
as_set <- function(x, other) {
  matching_type(x, other)
  flat(on_device(x, device_of(x, other)))
}

set_mask <- function(name, verb) {
  array_mask(name, verb, arrays = names(formals(verb)))
}

set_mask("union", function(x, y) unique(c(as_set(x, y), as_set(y, x))))

set_mask("intersect", function(x, y) {
  x <- unique(as_set(x, y))
  c(x[x %in% y], as_set(y, x)[0])
})

set_mask("setdiff", function(x, y) {
  x <- unique(as_set(x, y))
  x[!x %in% y]
})

set_mask("setequal", function(x, y) all(as_set(x, y) %in% y) && all(as_set(y, x) %in% x))
set_mask("is.element", function(el, set) answer_for(el, as_set(el, set) %in% set))
