# The exchange with Python: CuPy and PyTorch on a GPU, and NumPy on the emulator.

# Left to itself, reticulate might download a Python.
withr::local_envvar(RETICULATE_PYTHON = Sys.getenv("RETICULATE_PYTHON", Sys.which("python3")))

python_module <- function(name) {
  skip_if_not_installed("reticulate")
  skip_if(Sys.getenv("RETICULATE_PYTHON") == "", "needs Python")
  skip_if_not(reticulate::py_module_available(name), paste("needs Python's", name))
  reticulate::import(name, convert = FALSE)
}

python <- function(code, x) {
  builtins <- python_module("builtins")
  reticulate::py_to_r(builtins$eval(code, reticulate::py_dict("x", list(x))))
}

# The function that takes an array, and the code that brings one to the host.
libraries <- if (on_gpu()) {
  list(
    cupy = list(take = "asarray", host = "x.get()"),
    cupy = list(take = "from_dlpack", host = "x.get()"),
    torch = list(take = "as_tensor", host = "x.cpu().numpy()"),
    torch = list(take = "from_dlpack", host = "x.cpu().numpy()")
  )
} else {
  list(numpy = list(take = "asarray", host = "x"), numpy = list(take = "from_dlpack", host = "x"))
}

for (k in seq_along(libraries)) {
  name <- names(libraries)[k]
  way <- libraries[[k]]
  take <- function(x) python_module(name)[[way$take]](x)
  label <- sprintf("%s.%s()", name, way$take)

  test_that(paste("arrays keep their elements and shape through", label), {
    values <- array(1:24 + 0, 2:4)
    for (type in c("double", "float", "integer", "int64", "raw", "complex")) {
      x <- cuda_array(values, type)
      there <- take(x)
      expect_equal(python(sprintf("abs(%s[1, 0, 2].item())", way$host), x = there), values[2, 1, 3])
      back <- cuda_array(there)
      expect_identical(cuda_type(back), type)
      expect_identical(back[], x[])
    }
    expect_identical(cuda_array(take(cuda_array(values) * 2))[], values * 2)
    expect_identical(cuda_array(take(cuda_zeros(c(0, 3))))[], matrix(0, 0, 3))
  })

  test_that(paste("memory lives while either side holds it, through", label), {
    used <- function() {
      gc()
      python_module("gc")$collect()
      gc()
      cuda_memory()[["used"]]
    }
    before <- used()
    there <- take(cuda_array(rep(3, 1e5)))
    expect_gte(used() - before, 8e5)
    cuda_compute(cuda_zeros(1e5) + 1)
    back <- cuda_array(there)
    rm(there)
    expect_identical(sum(back), 3e5)
    rm(back)
    expect_identical(used(), before)
  })
}

own_module <- function() {
  python_module(if (on_gpu()) "cupy" else "numpy")
}

test_that("a write in Python changes no value in R", {
  x <- cuda_array(c(1, 2, 3))
  there <- own_module()$asarray(x)
  back <- cuda_array(there)
  there$fill(0)
  cuda_synchronize()
  expect_identical(list(x[], back[], cuda_array(there)[]), list(c(1, 2, 3), c(1, 2, 3), c(0, 0, 0)))
})

test_that("a view shares its array's memory, and no other array's", {
  x <- cuda_array(c(1, 2, 3))
  earlier <- list(x * 1, unname(x))
  view <- cuda_view(x, 2)
  there <- own_module()$asarray(view)
  meanwhile <- list(x * 1, unname(x), cuda_array(x), x[1:3])
  expect_identical(c(sprintf("%.0f", x), sprintf("%.0f", view)), c("1", "2", "3", "2", "3"))
  there$fill(0)
  cuda_synchronize()
  expect_identical(
    list(x[], view[], sprintf("%.0f", x)), list(c(1, 0, 0), c(0, 0), c("1", "0", "0"))
  )
  for (each in c(earlier, meanwhile)) {
    expect_identical(each[], c(1, 2, 3))
  }
  fill(x, 5)
  cuda_free(x)
  cuda_synchronize()
  expect_identical(python("float(x.sum())", x = there), 10)
})

test_that("any strides and the narrow types come to R", {
  np <- own_module()
  from <- function(code) {
    cuda_array(python_module("builtins")$eval(code, reticulate::py_dict("np", list(np))))
  }
  cube <- aperm(array(0:23 + 0, 4:2))
  expect_identical(from("np.arange(24.).reshape(2, 3, 4)")[], cube)
  expect_identical(
    from("np.arange(24.).reshape(2, 3, 4).transpose(1, 2, 0)")[], aperm(cube, c(2, 3, 1))
  )
  expect_identical(from("np.arange(24.).reshape(2, 3, 4)[1, ::-1, 1::2]")[], cube[2, 3:1, c(2, 4)])
  expect_identical(from("np.array(2.5)")[], 2.5)
  types <- c(
    int8 = "integer", int16 = "integer", uint16 = "integer", float16 = "float",
    complex64 = "complex", uint32 = "uint32", uint8 = "raw"
  )
  for (dtype in names(types)) {
    x <- from(sprintf("np.arange(4).astype('%s').reshape(2, 2)", dtype))
    expect_identical(x[], cuda_array(rbind(0:1, 2:3), types[[dtype]])[])
  }
})

test_that("logicals are bools, and what cannot pass is refused", {
  there <- own_module()$asarray(cuda_array(c(1, 2)) > 1)
  expect_identical(python("[str(x.dtype), x.tolist()]", x = there), list("bool", c(FALSE, TRUE)))
  expect_refused(reticulate::r_to_py(cuda_array(NA)), "is NA")
  expect_refused(cuda_array(python_module("builtins")$list()), "no __dlpack__")
  expect_refused(cuda_graph(reticulate::r_to_py(cuda_view(there))))
  skip_without_gpu("NumPy before 1.25 has no DLPack bool")
  expect_identical(cuda_array(there)[], c(FALSE, TRUE))
})

test_that("NumPy reads an array anywhere, and its own arrays come to any device", {
  np <- python_module("numpy")
  m <- matrix(1:6 + 0, 2)
  expect_identical(reticulate::py_to_r(np$asarray(cuda_array(m))), m)
  expect_identical(
    python("x.__array__().tolist()", x = cuda_array(m[, 1:2] > 1)),
    list(c(FALSE, TRUE), c(TRUE, TRUE))
  )
  expect_identical(cuda_array(np$array(m), "float")[], m)
  long <- python_module("builtins")$eval(
    "np.array([[2**53 + 1, 0], [2**53 + 3, 0]])[::-1, 0]", reticulate::py_dict("np", list(np))
  )
  expect_identical(as.character(cuda_array(long)[]), c("9007199254740995", "9007199254740993"))
})

test_that("each side waits for the other's work, on any stream", {
  skip_without_gpu("the emulator has no work pending")
  torch <- python_module("torch")
  x <- cuda_zeros(1)
  with_cuda_stream(cuda_stream(), cuda_kernel(slow_copy_code)(0.2, cuda_array(7), x, .block = 1))
  expect_identical(python("x.item()", x = torch$as_tensor(x)), 7)
  with(torch$cuda$stream(torch$cuda$Stream()), {
    y <- torch$zeros(3L, device = "cuda", dtype = torch$bfloat16, requires_grad = TRUE)
    torch$cuda$`_sleep`(300000000L)
    expect_identical(cuda_array(y$add(2))[], c(2, 2, 2))
  })
})
