# Methods for ggplot2, for vctrs, on which tibble and dplyr rest, and for waldo, on which testthat
# does. Each hands on host data.

# With no elements, so that nothing is downloaded.
host_prototype <- function(x) {
  if (inherits(x, "cuda_factor")) {
    return(with_codes(x, integer()))
  }
  if (!inherits(x, "cuda_array")) {
    return(x)
  }
  prototype <- vector(typeof(x))
  if (is.array(x)) array(prototype, c(0, dim(x)[-1])) else prototype
}

# The class stays until the type is final, so that the next method is asked.
tidy_prototype <- function(x, ...) {
  structure(host_prototype(x), class = "cuda_array")
}

tidy_final_type <- function(x, ...) {
  host_prototype(x)
}

tidy_common_type <- function(x, y, ...) {
  # vctrs takes a subscript for logical if it can be combined with one.
  if (is.numeric(x) && identical(y, logical())) {
    vctrs::stop_incompatible_type(x, y, x_arg = "", y_arg = "")
  }
  vctrs::vec_ptype2(host_prototype(x), host_prototype(y), ...)
}

tidy_cast <- function(x, to, ...) {
  vctrs::vec_cast(host_value(x, integer64 = FALSE), host_prototype(to), ...)
}

tidy_restore <- function(x, to, ...) {
  vctrs::vec_restore(x, host_prototype(to), ...)
}

tidy_abbreviation <- function(x, ...) {
  vctrs::vec_ptype_abbr(host_prototype(x), ...)
}

# While it sorts strings, vctrs leaves R in no state to run the code that a read needs.
tidy_order <- function(x, ...) {
  vctrs::vec_proxy_order(host_value(x), ...)
}

tidy_scale_type <- function(x) {
  ggplot2::scale_type(host_prototype(x))
}

tidy_rescale <- function(x, ...) {
  scales::rescale(host_value(x), ...)
}

tidy_rescale_mid <- function(x, ...) {
  scales::rescale_mid(host_value(x), ...)
}

tidy_compared <- function(x, path = "x") {
  list(object = cuda_collect(x), path = path)
}

# For testthat's second edition.
tidy_compare <- function(x, y, ...) {
  testthat::compare(cuda_collect(x), cuda_collect(y), ...)
}

# For roxygen. vctrs names a method of two arguments by both classes.
tidy_directives <- function() {
  paired <- function(class, others) {
    c(paste(class, c(class, others), sep = "."), paste(others, class, sep = "."))
  }
  pairs <- c(
    paired("cuda_array", c("logical", "integer", "double", "complex", "raw")),
    paired("cuda_factor", c("factor", "character"))
  )
  of_factors <- c(vec_ptype = "final_type", vec_restore = "restore", vec_proxy_order = "order")
  methods <- c(
    "vctrs::vec_ptype" = "prototype", "vctrs::vec_ptype_finalise" = "final_type",
    "vctrs::vec_restore" = "restore", "vctrs::vec_proxy_order" = "order",
    "vctrs::vec_ptype_abbr" = "abbreviation", "ggplot2::scale_type" = "scale_type",
    "scales::rescale" = "rescale", "scales::rescale_mid" = "rescale_mid",
    "waldo::compare_proxy" = "compared", "testthat::compare" = "compare"
  )
  c(
    sprintf("S3method(%s,cuda_array,tidy_%s)", names(methods), methods),
    sprintf("S3method(vctrs::%s,cuda_factor,tidy_%s)", names(of_factors), of_factors),
    sprintf("S3method(waldo::compare_proxy,%s,tidy_compared)", c("cuda_factor", "cuda_sparse")),
    sprintf("S3method(vctrs::vec_ptype2,%s,tidy_common_type)", pairs),
    sprintf("S3method(vctrs::vec_cast,%s,tidy_cast)", pairs)
  )
}
