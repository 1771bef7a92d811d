# Parameters are numbers, on the host or a device, or lists of them to any depth.

map_parameters <- function(x, f) {
  if (is.list(x)) .Call(C_with_model, lapply(elements_of_list(x), map_parameters, f), x) else f(x)
}

parameter_leaves <- function(x) {
  if (is.list(x)) do.call(c, lapply(unname(elements_of_list(x)), parameter_leaves)) else list(x)
}

checked_parameters <- function(x, what, depth = 0) {
  is_real <- is.numeric(x) && !has_own_method(x, "[", globalenv()) &&
    type_of(untracked(x)) %in% number_types
  if (is_plain_list(x) && depth < deepest_followed_list) {
    lapply(elements_of_list(x), checked_parameters, what, depth + 1)
  } else if (!is_real) {
    verb <- if (depth > 0) "but it has" else "not"
    stop_argument("%s must be numbers or a list of them, %s %s.", what, verb, describe(x))
  }
  x
}

as_real <- function(x) {
  if (is.integer(x)) lifted$`*`(x, 1) else x
}

# All their elements, named as unlist() would. It is on a device if any of them is.
parameter_vector <- function(x) {
  flat_leaves <- lapply(parameter_leaves(x), function(leaf) with_dim(as_real(leaf)))
  numbers <- lifted_call("c", beside_others(c(flat_leaves, list(numeric()))))
  stand_ins <- map_parameters(x, function(leaf) stats::setNames(raw(length(leaf)), names(leaf)))
  with_shape_of(numbers, new_shape(names = names(unlist(stand_ins))))
}

# All but their elements.
parameter_form <- function(x) {
  end <- 0
  map_parameters(x, function(leaf) {
    end <<- end + length(leaf)
    first <- end - length(leaf) + 1
    structure(raw(), first = first, home = home_of(leaf), kept = own_attributes(leaf))
  })
}

# The reverse of parameter_vector(), for a tracked `x`.
in_form <- function(x, form) {
  map_parameters(form, function(leaf) {
    home <- attr(leaf, "home")
    at <- seq.int(attr(leaf, "first"), length.out = home$length)
    part <- if (home$length == length(x)) x else lifted$`[`(with_dim(x), at, drop = FALSE)
    part <- if (identical(home_of(part), home)) part else spread(part, home)
    with_tracked_attributes(part, attr(leaf, "kept"))
  })
}
