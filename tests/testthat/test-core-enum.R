test_that("a value is a named integer in the class tree", {
  value <- cuda_enum("CUresult", 2)
  expect_identical(names(value), "CUDA_ERROR_OUT_OF_MEMORY")
  expect_identical(as.integer(value), 2L)
  for (class in c("CUresult", "EnumValue", "SymbolicConstant", "EnumerationValue", "integer")) {
    expect_true(is(value, class))
  }
  expect_true(validObject(value))
  expect_output(show(value), "<CUresult> CUDA_ERROR_OUT_OF_MEMORY (2)", fixed = TRUE)
})

test_that("every name and number of every type looks up the other", {
  for (type in enum_types) {
    values <- cuda_enum_values(type)
    expect_false(is.unsorted(values))
    by_name <- vapply(names(values), function(name) as.integer(cuda_enum(type, name)), 0L)
    expect_identical(by_name, values)
    by_number <- vapply(values, function(number) names(cuda_enum(type, number)), "")
    expect_identical(unname(values[by_number]), unname(values))
  }
})

test_that("as() converts names and numbers", {
  expect_identical(as("CUDA_SUCCESS", "CUresult"), cuda_enum("CUresult", 0))
  expect_identical(as(2L, "CUresult"), as(2, "CUresult"))
  expect_identical(names(as(4L, "CUjitInputType")), "CU_JIT_INPUT_LIBRARY")
  expect_identical(CUresultValues, cuda_enum_values("CUresult"))
})

test_that("the runtime's table keeps its deprecated names", {
  old <- c("cudaErrorApiFailureBase", "cudaErrorPriorLaunchFailure", "cudaErrorInvalidHostPointer")
  expect_identical(unname(cuda_enum_values("cudaError_t")[old]), c(10000L, 53L, 16L))
})

test_that("an unknown number is kept", {
  value <- cuda_enum("CUresult", 12345)
  expect_identical(names(value), "UnknownNativeError")
  expect_identical(as.integer(value), 12345L)
})

test_that("a wrong name suggests the nearest", {
  expect_errors_snapshot(
    cuda_enum("CUresult", "CUDA_ERROR_OUT_OF_MEMROY"),
    cuda_enum("curandRngType", "xorwow"),
    cuda_enum("curesult", 0),
    cuda_enum("CUresult", 1.5),
    cuda_enum("CUresult", cuda_enum("curandStatus", 0))
  )
})
