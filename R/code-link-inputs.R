# Reads and checks what cuda_link() is given.

# Images, named by their labels.
link_inputs <- function(given) {
  are_paths <- function(x) is.character(x) && !is_ptx_lines(x)
  flatten <- function(x) {
    if (is.list(x) && !is.object(x)) {
      do.call(c, lapply(x, flatten))
    } else if (are_paths(x)) {
      as.list(x)
    } else if (!is.null(x)) {
      list(x)
    }
  }
  inputs <- flatten(given)
  if (length(inputs) == 0) {
    stop_argument("Give at least one input to link.")
  }
  is_path <- vapply(inputs, are_paths, NA)
  labels <- sprintf("input %d", seq_along(inputs))
  labels[is_path] <- basename(as.character(inputs[is_path]))
  named <- which(nzchar(names(inputs)))
  labels[named] <- names(inputs)[named]
  stats::setNames(Map(link_input, inputs, is_path, labels), labels)
}

link_input <- function(x, is_path, label) {
  advice <- "Compile source first, with cuda_compile(options = \"-rdc=true\")."
  if (is_path && grepl("[\n;{]", x) && !file.exists(x)) {
    stop_argument("Text to link must be PTX. %s", advice)
  }
  if (is_path) {
    x <- read_bytes(existing_file(x))
  }
  if (!is.raw(x) && !is.character(x)) {
    stop_argument("Cannot link %s. Give images, paths, raw vectors or PTX.", describe(x))
  }
  if (is.raw(x) && is.null(image_format(x))) {
    stop_image(sprintf("Cannot link %s, which is not compiled code. %s", label, advice))
  }
  image <- as_image(x)
  if (attr(image, "format") %in% c("cubin", "emulator") && !is_relocatable(image)) {
    stop_argument("Cannot link %s, which is not relocatable. Compile it with -rdc=true.", label)
  }
  image
}

# In the order of CUjitInputType, and of nvJitLinkInputType.
driver_inputs <- c("cubin", "ptx", "fatbin", "object", "library", "ltoir")
nvjitlink_inputs <- c("cubin", "ptx", "ltoir", "fatbin", "object", "library")

image_formats <- function(images) {
  vapply(images, attr, "", "format", USE.NAMES = FALSE)
}

input_format <- function(type) {
  if (type %in% (seq_along(driver_inputs) - 1)) driver_inputs[type + 1] else names(type)
}

# A linker that is told the wrong type may crash.
check_input_types <- function(inputs, type) {
  if (is.null(type)) {
    return()
  }
  type <- if (is(type, "EnumValue")) list(type) else type
  if (!is.vector(type) || !length(type) %in% c(1, length(inputs))) {
    stop_argument("`type` must have one element, or one for each of the %d inputs.", length(inputs))
  }
  # The emulator's code stands in for a cubin.
  found <- sub("emulator", "cubin", image_formats(inputs))
  for (i in seq_along(inputs)) {
    given <- type[[min(i, length(type))]]
    if (!is_string(given) || !given %in% driver_inputs) {
      unknown <- is.atomic(given) && all(is.na(given))
      given <- if (!unknown) input_format(as_enum(given, "CUjitInputType", "^CU_JIT_INPUT_"))
    }
    if (!is.null(given) && !given %in% found[i]) {
      stop_argument("The type of %s is %s, not %s.", names(inputs)[i], found[i], given)
    }
  }
}
