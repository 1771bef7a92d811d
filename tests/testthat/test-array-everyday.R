source(test_path("sweeps", "everyday.R"), local = TRUE)

# With cudar's masks, as in a script.
outcome <- function(call, data) {
  withr::local_seed(1)
  tryCatch(cuda_collect(eval(call, data, environment(outcome))), condition = conditionMessage)
}

test_that("there are 300 everyday calls, and R takes each on host data", {
  expect_gte(length(everyday_calls), 300)
  r_alone <- list2env(as.list(environment(outcome)), parent = as.environment("package:stats"))
  for (call in everyday_calls) {
    expected <- withr::with_seed(1, eval(call, everyday_data(), r_alone))
    expect_equal(outcome(call, everyday_data()), expected, tolerance = 0, label = deparse1(call))
  }
})

test_that("each gives the same on arrays", {
  for (call in everyday_calls) {
    expected <- outcome(call, everyday_data())
    arrays <- lapply(everyday_data(), cuda_array)
    expect_equal(outcome(call, arrays), expected, tolerance = 1e-6, label = deparse1(call))
  }
})
