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

# The saved state is list(format, type, bytes), and this finds the last byte of its format.
format_place <- function(bytes) {
  start <- as.raw(c(0, 0, 0, 19, 0, 0, 0, 3, 0, 0, 0, 13, 0, 0, 0, 1, 0, 0, 0))
  grepRaw(start, bytes, fixed = TRUE) + length(start)
}

# fixtures/write.R has what these hold.
fixture <- function(format) {
  readRDS(test_path("fixtures", sprintf("format-%d.rds", format)))
}

for (format in 1:2) {
  test_that(sprintf("every kind of array in a file of format %d opens whole", format), {
    saved <- fixture(format)
    for (type in names(element_sizes)) {
      x <- saved$types[[type]]
      expect_identical(list(cuda_type(x), x[]), list(type, cuda_array(c(a = 1, b = 0), type)[]))
    }
    m <- as.matrix(trees[1:4, ])
    expect_true(isS4(saved$matrix) && is(saved$matrix, "cuda_array") && is.matrix(saved$matrix))
    expect_identical(dimnames(saved$matrix), dimnames(m))
    expect_identical(list(saved$matrix[], t(saved$matrix)[], saved$empty[]), list(m, t(m), m[0, ]))
    expect_equal(crossprod(saved$matrix)[], crossprod(m))
    expect_equal((saved$scaled + 1)[], scale(m) + 1)
    expect_equal(as.matrix(saved$distances^2)[], as.matrix(dist(m)^2))
    expect_equal(as.dist(saved$distances), structure(dist(m), call = NULL))
    expect_equal(qr.coef(saved$qr, 1:4)[], qr.coef(qr(m), 1:4))
    expect_identical(saved$pointer[], 1:3)
    expect_identical(c(0, cuda_array(saved$matrix)), c(0, m))
    expect_identical(unserialize(serialize(saved$matrix, NULL))[], m)
    expect_error(saved$freed[], "freed", class = "cuda_handle_error")
    fill(saved$matrix, 7)
    expect_identical(range(saved$matrix), c(7, 7))
  })
}

test_that("factors that 0.1.0 did not pivot give no coefficients", {
  expect_linalg_error(qr.coef(fixture(1)$short_qr, 1:4), 3, "again")
})

test_that("an array saved in format 1 still opens", {
  expected <- matrix(c(1.5, NA), 1, dimnames = list(NULL, c("a", "b")))
  x <- unserialize(format_1_bytes())
  expect_same(x[], expected, "x[]")
  expect_same((x * 2)[], expected * 2, "x * 2")
})

test_that("a later format and a damaged array are refused", {
  for (bytes in list(format_1_bytes(), serialize(cuda_array(1), NULL))) {
    later <- replace(bytes, format_place(bytes), as.raw(3))
    expect_error(unserialize(later), "format 3.*Update cudar", class = "cuda_handle_error")
    damaged <- replace(bytes, grepRaw("double", bytes, fixed = TRUE), charToRaw("t"))
    expect_error(unserialize(damaged), "damaged", class = "cuda_handle_error")
  }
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

test_that("serialization version 2 keeps the values, or fails rather than lose them", {
  restored <- unserialize(serialize(cuda_array(volcano), NULL, version = 2))
  expect_identical(restored[], volcano)
  expect_refused(serialize(unserialize(format_1_bytes()), NULL, version = 2), "version 2")
})

test_that("an array with other attributes comes back as an array, with them", {
  x <- structure(cuda_array(1:100, "float"), unit = "m")
  restored <- unserialize(serialize(x, NULL))
  expect_identical(list(cuda_type(restored), restored[]), list("float", x[]))
})
