withr::local_seed(17)

lloyd_of <- function(...) kmeans(..., algorithm = "Lloyd")
data <- list(x = with_labels(normal_matrix(90, 3) + rep(c(0, 4, 8), 30)))

test_that("Lloyd's k-means gives stats' clusters for one seed", {
  expect_fits(
    data,
    lloyd_of(x, 3), lloyd_of(unname(x), 11, 50), lloyd_of(x, 1), lloyd_of(x[, 1], 2),
    lloyd_of(x, x[1:4, ], 50), kmeans(x, 4, algorithm = "Forgy"), lloyd_of(x, 5, iter.max = 1),
    lloyd_of(x, rbind(x[1:2, ], 100)), list(lloyd_of(x, 5, 30, nstart = 4), runif(1))
  )
  expect_fits(c(data, list(start = data$x[1:3, ])), lloyd_of(x, start), arrays = "start")
})

test_that("ties go to the first centre, and repeated rows are drawn once", {
  grid <- list(x = as.matrix(expand.grid(0:4, 0:4)), few = cbind(rep(1:4, 5), 0))
  expect_fits(
    grid,
    lloyd_of(x, rbind(c(1, 1), c(3, 3), c(1, 3))), lloyd_of(few, 4), lloyd_of(few, 5)
  )
})

test_that("data far from the origin, and floats, keep their clusters", {
  expect_fits(data, lloyd_of(x + 2^32, 6, 50), tolerance = 1e-6)
  floats <- lloyd_of(cuda_array(data$x, "float"), data$x[1:3, ])
  expect_equal(cuda_collect(floats), lloyd_of(data$x, data$x[1:3, ]))
})

test_that("the result prints and gives fitted values", {
  ours <- lloyd_of(cuda_array(data$x), data$x[1:3, ])
  expect_true(is_array(ours$cluster))
  expect_output(print(ours), "3 clusters of sizes")
  expect_equal(fitted(ours), fitted(lloyd_of(data$x, data$x[1:3, ])))
})

test_that("kmeans() refuses what stats does, and runs other algorithms on the host", {
  x <- cuda_array(data$x)
  expect_refused(lloyd_of(x, data$x[c(1, 1), ]), "distinct")
  expect_refused(lloyd_of(x, diag(2)), "columns")
  expect_refused(lloyd_of(x, 91), "more cluster")
  expect_refused(lloyd_of(x, 2, iter.max = 0), "iter.max")
  expect_refused(lloyd_of(replace(x, 1, NA), 2), "missing")
  expect_refused(kmeans(x, 91), "Lloyd")
  expect_equal(kmeans(x, data$x[1:3, ]), kmeans(data$x, data$x[1:3, ]))
})

fits_code <- quote({
  x <- cuda_array(cbind(1, sin(1:40)))
  list(
    glm.fit = function(...) glm.fit(x, cos(1:40), ...)$coefficients,
    kmeans = function(...) withr::with_seed(1, kmeans(x, 3, 50, ..., algorithm = "Lloyd")$centers)
  )
})

test_that("a fit shows its progress once cli's delay has passed, and is otherwise silent", {
  fits <- eval(fits_code)
  for (name in names(fits)) {
    withr::local_options(cli.progress_show_after = 1e6, cli.progress_handlers_only = "cli")
    expect_silent(quiet <- fits[[name]]())
    withr::local_options(cli.progress_show_after = 0)
    cli::cli_tick_reset()
    shown <- evaluate_promise(cli:::cli_with_ticks(fits[[name]]()))
    expect_match(shown$messages, paste0(name, ".*iteration 1"), all = FALSE)
    expect_identical(shown$result, quiet)
    expect_identical(cli::cli_progress_num(), 0L)
  }
})

test_that("Ctrl-C stops a fit, and leaves the device usable", {
  skip_without_interrupts()
  run <- in_new_r({
    fits <- .(fits_code)
    before <- lapply(fits, function(f) f())
    restless <- replace(gaussian(), "dev.resids", list(function(y, mu, wt) wt * runif(1)))
    endless <- alist(
      fits$glm.fit(family = restless, control = list(maxit = 1e9, epsilon = 1e-300)),
      fits$kmeans(nstart = 1e9)
    )
    outcomes <- lapply(endless, function(code) {
      system(sprintf("(sleep 1; kill -INT %d)", Sys.getpid()), wait = FALSE)
      tryCatch(eval(code), interrupt = function(i) "interrupted")
    })
    after <- lapply(fits, function(f) f())
    list(unlist(outcomes), identical(after, before), cli::cli_progress_num())
  })
  expect_identical(run$value, list(rep("interrupted", 2), TRUE, 0L))
})
