# Arrays to and from Python, through reticulate and inst/python/exchange.py.

python_exchange <- function() {
  remember("python exchange", {
    # Python would otherwise write its byte code into the installed package.
    module <- reticulate::import("types", convert = FALSE)$ModuleType("cudar")
    code <- paste(readLines(package_path("python", "exchange.py")), collapse = "\n")
    builtins <- reticulate::import_builtins(convert = FALSE)
    builtins$exec(code, builtins$vars(module))
    module
  })
}

#' @exportS3Method reticulate::r_to_py
r_to_py.cuda_array <- function(x, convert = FALSE) { # nolint: object_name_linter.
  if (!is_array(x)) {
    return(reticulate::r_to_py(host_data(x), convert))
  }
  exchange <- python_exchange()
  ready <- ready_to_lend(x)
  addresses <- .Call(C_tensor_lend, ready)
  exchange$Array(addresses[1], addresses[2], addresses[3], downloader(ready$array))
}

# For NumPy, which cannot read a GPU's memory. It gives the elements' bytes.
downloader <- function(x) {
  force(x)
  function() {
    announce_download(x)
    download(.Call(C_copy_alias, cuda_clone(x), "raw", NULL))
  }
}

from_python <- function(x) {
  exchange <- python_exchange()
  call <- function(name, ...) {
    tryCatch(reticulate::py_to_r(exchange[[name]](x, ...)), error = function(e) {
      stop_argument("Cannot make an array of this Python object. %s", conditionMessage(e))
    })
  }
  gpu <- call("gpu_of")
  with_cuda_device(gpu %||% cuda_device(), {
    taken <- call("take", if (!is.null(gpu)) .Call(C_foreign_stream))
    array_from_tensor(.Call(C_tensor_adopt, taken[[1]], taken[[2]]))
  })
}
