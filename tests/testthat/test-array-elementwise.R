# Sweeps over the table of elementwise operations, so that a new row is tested by itself.

test_that("each row gives R's values on the device, with an array in any place", {
  for (row in operations) {
    operands <- operands_of(row)
    expected <- do.call(r_function(row$name), operands)
    # R chooses a method of Math by its first argument.
    for (place in if (row$rule %in% math_rules) 1 else seq_along(operands)) {
      given <- replace(operands, place, list(cuda_array(operands[[place]])))
      actual <- do.call(row$name, given)
      expect_true(is_array(actual), label = row$name)
      expect_same(actual[], expected, row$name, tolerance = 1e-12)
    }
  }
})

test_that("each row keeps the attributes that R keeps", {
  for (row in operations) {
    operands <- operands_of(row)
    operands[[1]] <- structure(operands[[1]], names = c("a", "b"), unit = "m")
    expected <- attributes(do.call(r_function(row$name), operands))
    operands[[1]] <- cuda_array(operands[[1]])
    expect_mapequal(attributes(do.call(row$name, operands)[]), expected)
  }
})

test_that("only a logical result has no derivative", {
  has_none <- vapply(operations, function(row) length(row$derivatives) == 0, NA)
  rules <- vapply(operations, `[[`, "", "rule")
  expect_identical(has_none, rules %in% c("comparison", "logic", "test"))
})
