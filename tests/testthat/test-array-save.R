# What R 4.2 wrote for a 1 x 2 matrix in format 1. Users have such files: never write this again.
format_1_hex <- c(
  "580a000000030004020200030500000000055554462d38000103190000040200000001000400090000000463656c",
  "6c00000016000000ee0000000200000001000400090000000f637564615f61727261795f64617461000000020000",
  "000100040009000000056375646172000000020000000d0000000100000018000000fe0000001300000003000000",
  "0d000000010000000100000010000000010004000900000006646f75626c650000001800000010000000000000f8",
  "3fa20700000000f07f000000fe000000fe0000040200000001000400090000000573686170650000021300000002",
  "0000000d0000000200000001000000020000001300000002000000fe000000100000000200040009000000016100",
  "0400090000000162000004020000000100040009000000056e616d65730000001000000002000400090000000364",
  "696d000400090000000864696d6e616d6573000000fe00000402000000010004000900000005636c617373000002",
  "1000000001000400090000000a637564615f6172726179000004020000000100040009000000077061636b616765",
  "000000100000000100040009000000056375646172000000fe000000fe"
)

format_1_bytes <- function() {
  hex <- paste(format_1_hex, collapse = "")
  as.raw(strtoi(regmatches(hex, gregexpr("..", hex))[[1]], 16))
}

# The saved state is list(version, type, bytes), and this finds the last byte of its version.
version_place <- function(bytes) {
  start <- as.raw(c(0, 0, 0, 19, 0, 0, 0, 3, 0, 0, 0, 13, 0, 0, 0, 1, 0, 0, 0, 1))
  grepRaw(start, bytes, fixed = TRUE) + length(start) - 1
}

test_that("an array saved in format 1 still opens", {
  expected <- matrix(c(1.5, NA), 1, dimnames = list(NULL, c("a", "b")))
  x <- unserialize(format_1_bytes())
  expect_same(x[], expected, "x[]")
  expect_same((x * 2)[], expected * 2, "x * 2")
})

test_that("a later format and a damaged array are refused", {
  bytes <- format_1_bytes()
  later <- replace(bytes, version_place(bytes), as.raw(2))
  expect_error(unserialize(later), "format 2.*Update cudar", class = "cuda_handle_error")
  damaged <- replace(bytes, grepRaw("double", bytes, fixed = TRUE), charToRaw("t"))
  expect_error(unserialize(damaged), "damaged", class = "cuda_handle_error")
})

test_that("every type comes back whole, and so does an empty array", {
  for (type in names(element_sizes)) {
    for (x in list(cuda_array(c(a = 1, b = 0), type), cuda_zeros(c(0, 2), type))) {
      restored <- unserialize(serialize(x, NULL))
      expect_identical(list(cuda_type(restored), restored[]), list(type, x[]))
      expect_identical(cuda_clone(restored)[], x[])
    }
  }
})

test_that("a saved array's values can be had with no driver", {
  path <- withr::local_tempfile()
  x <- cuda_array(volcano, "float")
  save(x, file = path)
  no_driver <- c(CUDAR_DEVICE = "0", CUDAR_DRIVER = file.path(path, "none"))
  result <- in_new_r(env = no_driver, {
    load(.(path))
    list(values = x[], sum = catch(sum(x)))
  })$value
  expect_identical(result$values, volcano)
  expect_s3_class(result$sum, "cuda_unavailable")
})

test_that("serialization version 2 fails rather than lose the data", {
  expect_refused(serialize(cuda_array(1), NULL, version = 2), "version 2")
})
