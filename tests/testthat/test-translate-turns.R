halves <- function(n) {
  total <- 0
  for (k in seq_len(n)) total <- total + 0.5
  total
}

# A run of one long element that has had a short turn.
started <- function(n) {
  bound <- prepared_job(elements_job(halves, list(as_elements(n, "X")), list(), FALSE))
  plan <- c(mget(plan_fields, bound$program), kernel = generated_kernel(bound$program$source))
  run <- new_run(plan, bound$arguments, NULL, 0, 1)
  testthat::expect_identical(.Call(C_run_advance, run, 0.02), 0)
  run
}

finished <- function(run) {
  .Call(C_run_advance, run, Inf)$out[]
}

# So many steps take well over a turn.
long <- if (on_gpu()) 5e7 else 4e8

test_that("a long element returns to R in turns, and outlasts other work", {
  first <- started(long)
  second <- started(long + 2)
  expect_identical(finished(first), long / 2)
  expect_identical(sum(cuda_array(1:4) * 2), 20)
  expect_identical(finished(second), long / 2 + 1)
})

test_that("a run ends though there is other work after each of its turns", {
  run <- started(long)
  x <- cuda_array(1:4)
  for (turn in 1:100) {
    sum(x)
    state <- .Call(C_run_advance, run, 0.02)
    if (is.list(state)) break
  }
  expect_identical(state$out[], long / 2)
})

test_that("a run outlasts the halting of a later one", {
  first <- started(long)
  .Call(C_run_halt, started(long))
  expect_identical(finished(first), long / 2)
})
