# A module as a list of kernels: their names, and finding one by its name.

# Overloads are told apart by their parameters.
listed_names <- function(kernels) {
  names <- kernel_names(kernels)
  for (i in which(names %in% names[duplicated(names)])) {
    types <- vapply(kernels[[i]]$types, function(type) read_type(type)$type, "")
    names[i] <- sprintf("%s(%s)", names[i], paste(types, collapse = ", "))
  }
  names
}

# By listed name or symbol, or else by a name without its namespace, parameters or
# template's arguments. `templates` are those that have no instance.
find_kernel <- function(kernels, name, templates = NULL) {
  listed <- listed_names(kernels)
  wanted <- if (is.null(name) && length(kernels) == 0) templates else intersect(name, templates)
  if (length(wanted) > 0 && !any(name %in% listed)) {
    stop_argument(
      "%s() is a template. Load it with its arguments as its `name`, such as \"%s<float>\".",
      wanted[1], wanted[1]
    )
  }
  if (length(kernels) == 0) {
    stop_argument(paste(
      "The code has no kernel. A kernel is a __global__ function, and a template needs a `name`",
      "such as \"scale<float>\"."
    ))
  }
  tight <- function(x) gsub(" ", "", x, fixed = TRUE)
  found <- if (is.null(name)) {
    seq_along(kernels)
  } else {
    which(tight(listed) == tight(name) | vapply(kernels, `[[`, "", "symbol") == name)
  }
  full <- paste0("::", tight(kernel_names(kernels)))
  for (names in list(full, sub("<.*", "", full))) {
    found <- if (length(found) > 0) found else which(endsWith(names, paste0("::", tight(name))))
  }
  if (length(found) == 0) {
    stop_argument("There is no kernel named %s. The kernels are %s.", quoted(name), quoted(listed))
  }
  if (length(found) > 1) {
    stop_argument("Give the `name` of one kernel: %s.", quoted(listed[found]))
  }
  c(kernels[[found]], list(listed_name = listed[found]))
}

# The last device that the module was loaded on, or the current one.
module_device <- function(state) {
  devices <- lapply(state$loaded, function(loaded) handle_device(loaded$handle))
  devices <- Filter(Negate(is.null), devices)
  if (length(devices) > 0) devices[[length(devices)]] else cuda_device()
}

#' @export
names.cuda_module <- function(x) {
  state <- module_state(x)
  listed_names(module_on(state, module_device(state))$kernels)
}

#' @export
length.cuda_module <- function(x) {
  length(names(x))
}

#' @export
`[[.cuda_module` <- function(x, i, ...) {
  state <- module_state(x)
  name <- if (is.numeric(i)) names(x)[check_whole(i, 1, length(x))] else check_string(i)
  # `mod$name(...)` in a loop should not build the function each time.
  if (is.null(state$functions[[name]]) || is_freed_kernel(state$functions[[name]])) {
    state$functions[name] <- list(new_kernel(state, name, NULL, module_device(state)))
  }
  state$functions[[name]]
}

#' @export
`[.cuda_module` <- function(x, i, ...) {
  with_argument_errors(as.list(x)[i])
}

#' @export
`$.cuda_module` <- function(x, name) {
  x[[name]]
}

#' @export
as.list.cuda_module <- function(x, ...) {
  sapply(names(x), function(name) x[[name]], simplify = FALSE)
}

#' @exportS3Method utils::.DollarNames
.DollarNames.cuda_module <- function(x, pattern = "") { # nolint: object_name_linter.
  grep(pattern, names(x), value = TRUE)
}

#' @exportS3Method utils::str
str.cuda_module <- function(object, ...) {
  cat(" <cuda_module>\n")
}

#' @export
print.cuda_module <- function(x, ...) {
  if (isTRUE(unclass(x)[[1]]$freed)) {
    cat("<cuda_module> freed\n")
  } else {
    cat("<cuda_module>\n", sprintf("  %s\n", vapply(as.list(x), format, "")), sep = "")
    state <- module_state(x)
    templates <- module_on(state, module_device(state))$templates
    cat(sprintf("  %s<...>: a template, which needs a `name`\n", templates), sep = "")
  }
  invisible(x)
}
