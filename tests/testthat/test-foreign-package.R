# The example package of vignette("packages").

check_example <- function(env) {
  folder <- withr::local_tempdir()
  file.copy(test_path("smoother"), folder, recursive = TRUE)
  r <- function(...) callr::rcmd(..., wd = folder, env = c(CUDAR_DEVICE = "", env), stderr = "2>&1")
  r("build", "smoother")
  check <- r("check", c("--no-manual", "smoother_1.0.0.tar.gz"))
  output <- dir(file.path(folder, "smoother.Rcheck", "tests"), "Rout", full.names = TRUE)
  paste(c(check$stdout, unlist(lapply(output, readLines))), collapse = "\n")
}

test_that("a package with a kernel and C code passes R CMD check with no GPU", {
  log <- check_example(c(CUDAR_DRIVER = "/no/driver"))
  expect_match(log, "Status: OK.*FAIL 0 \\| WARN 0 \\| SKIP [01] \\| PASS [45]")
})

test_that("it passes on a GPU too", {
  skip_without_gpu("the package's own code for one")
  expect_match(check_example(character()), "Status: OK.*FAIL 0 \\| WARN 0 \\| SKIP 0 \\| PASS 5")
})
