#' cuSOLVER's handle and parameters
#'
#' cudar keeps one handle and one set of parameters for each device, so most code needs neither.
#' Make your own to change their settings, and pass them to [cuda_eigen()], [cuda_svd()] or
#' [cuda_lu()]. Both belong to one device. They free themselves, and [cuda_free()] closes one early.
#'
#' @param deterministic Whether results must have the same bits on every run. `FALSE` lets cuSOLVER
#'   use faster methods in places.
#' @param create Whether to create the parameters now, on the current device. With `FALSE`, CUDA is
#'   not touched until their first use, which decides their device.
#' @param algorithms Advanced options: a named vector or list that gives, for a
#'   `cusolverDnFunction_t`, the `cusolverAlgMode_t` to use. Both may be [symbols][cuda_enum], and
#'   `c(getrf = 1)` is short for `c(CUSOLVERDN_GETRF = "CUSOLVER_ALG_1")`. That one is the older LU
#'   algorithm, which needs less memory.
#' @return An object of class `cusolver_handle` or `cusolver_params`.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' handle <- cusolver_handle(deterministic = FALSE)
#' params <- cusolver_params(create = FALSE, algorithms = c(getrf = 1))
#' params
#' cuda_lu(diag(2) + 1, handle = handle, params = params)$u
#' params
#' cuda_free(handle)
#' @export
cusolver_handle <- function(deterministic = TRUE) {
  new_handle(.Call(C_solver_handle_new, check_flag(deterministic)), "cusolver_handle")
}

#' @rdname cusolver_handle
#' @export
cusolver_params <- function(create = TRUE, algorithms = NULL) {
  if (is_array(algorithms) || length(algorithms) != sum(nzchar(names(algorithms)))) {
    stop_argument("`algorithms` must be a vector with a name for each, such as c(getrf = 1).")
  }
  numbers <- function(x, ...) vapply(x, function(each) as.integer(as_enum(each, ...)), 0L)
  functions <- numbers(names(algorithms), "cusolverDnFunction_t", "CUSOLVERDN_")
  modes <- numbers(algorithms, "cusolverAlgMode_t", "CUSOLVER_")
  if (!all(modes %in% cuda_enum_values("cusolverAlgMode_t"))) {
    stop_argument("Each of `algorithms` must be a cusolverAlgMode_t: 0, 1 or 2.")
  }
  new_handle(.Call(C_solver_params_new, check_flag(create), functions, modes), "cusolver_params")
}

# What C takes as `chosen`.
chosen_solver <- function(handle, params) {
  if (!is.null(handle) && !inherits(handle, "cusolver_handle")) {
    stop_argument("`handle` must come from cusolver_handle(), not be %s.", describe(handle))
  }
  if (!is.null(params) && !inherits(params, "cusolver_params")) {
    stop_argument("`params` must come from cusolver_params(), not be %s.", describe(params))
  }
  list(handle = handle, params = params)
}

#' @export
print.cusolver_handle <- function(x, ...) {
  NextMethod()
  if (!is.null(handle_device(x))) {
    cat("deterministic: ", .Call(C_solver_handle_is_deterministic, x), "\n", sep = "")
  }
  invisible(x)
}

#' @export
print.cusolver_params <- function(x, ...) {
  if (!.Call(C_solver_params_is_deferred, x)) {
    return(NextMethod())
  }
  cat("<cusolver_params> not yet created\n")
  invisible(x)
}
