# The copy that C code reads: how long it lasts, and who can write to it.

host_megabytes <- function() {
  gc()
  gc()["Vcells", "used"] * 8 / 2^20
}

test_that("a host copy goes at the next collections", {
  x <- cuda_zeros(2^21)
  before <- host_megabytes()
  reads <- list(function() max(0, x), function() stats::pt(x, 1)[1], function() identical(x, x + 0))
  for (read in reads) {
    suppressMessages(read())
    host_megabytes()
    expect_lt(host_megabytes() - before, 8)
  }
})

test_that("the copies of dead arrays go while optim() is still running", {
  x <- cuda_zeros(2^18)
  sizes <- numeric()
  suppressMessages(optim(c(1, 1), control = list(maxit = 12), function(p) {
    max(0, x + p[1])
    sizes <<- c(sizes, host_megabytes())
    sum(p^2)
  }))
  expect_gt(length(sizes), 10)
  expect_lt(max(sizes) - sizes[1], 8)
})

test_that("a loop of reads does not fill the device with garbage", {
  run <- in_new_r(env = c(CUDAR_DEVICE = "emulator", CUDAR_EMULATOR_MEMORY = 2^22), {
    x <- cuda_array(as.double(1:1e5))
    vapply(1:20, function(i) identical(c(NULL, x + i), 1:1e5 + as.double(i)), NA)
  })
  expect_identical(run$value, rep(TRUE, 20))
})

test_that("a few elements can be read of an expression that no device could store", {
  vast <- positions(1e13, cuda_device())
  expect_identical(.subset(vast, c(3, 1e12)), c(2, 1e12 - 1))
})

# Its name is that of one of R's own libraries, which keep no address.
package_code <- function() {
  folder <- withr::local_tempdir(.local_envir = parent.frame())
  writeLines(con = file.path(folder, "grid.c"), c(
    "#include <Rinternals.h>", "static double *kept;",
    "SEXP keep(SEXP x, SEXP depth) {",
    "  volatile char padding[16 * Rf_asInteger(depth)];",
    "  padding[0] = 0;", "  kept = REAL(x);", "  return R_NilValue;", "}",
    "SEXP peek(void) { return Rf_ScalarReal(kept[99999]); }",
    "SEXP poke(SEXP x) { REAL(x)[0] = 5; return R_NilValue; }",
    "SEXP poke_constant(SEXP x) { *(double *)DATAPTR_RO(x) = 5; return R_NilValue; }",
    "SEXP copy(SEXP x) { x = PROTECT(Rf_duplicate(x)); kept = REAL(x); UNPROTECT(1); return x; }",
    "SEXP poke_kept(void) { kept[0] = 5; return R_NilValue; }"
  ))
  withr::with_dir(folder, callr::rcmd("SHLIB", "grid.c", fail_on_status = TRUE))
  file.path(folder, "grid.so")
}

test_that("a package's C code can keep an address, and write through it", {
  library_file <- package_code()
  run <- in_new_r({
    dyn.load(.(library_file))
    x <- cuda_array(rep(2, 1e5))
    before <- x + 0
    max(0, x)
    .Call("keep", x, 1)
    for (i in 1:4) {
      gc()
      litter <- replicate(5, rep(-1, 1e5))
    }
    kept <- .Call("peek")
    .Call("poke", x)
    c(kept, sum(x), x[1], sum(before))
  })
  expect_identical(run$value, c(2, 200003, 5, 2e5))
})

test_that("a package is known at any depth of the stack", {
  library_file <- package_code()
  run <- in_new_r({
    dyn.load(.(library_file))
    x <- cuda_zeros(1e4)
    # Only a package's write through a constant address is looked for.
    vapply(1:1500, function(depth) {
      y <- cuda_clone(x)
      identical(y, x)
      .Call("keep", y, depth)
      .Call("poke_kept")
      y[[1]]
    }, 0)
  })
  expect_identical(run$value, rep(5, 1500))
})

test_that("writes such as Rcpp's are seen: through a constant address, and to a clone", {
  library_file <- package_code()
  run <- in_new_r({
    dyn.load(.(library_file))
    lapply(c(3, 1e3, 1e5), function(n) {
      x <- cuda_zeros(n)
      copy <- .Call("copy", x)
      before <- sum(copy)
      .Call("poke_kept")
      sums <- c(before, sum(copy), sum(x))
      .Call("poke_constant", x)
      c(sums, sum(x))
    })
  })
  expect_identical(run$value, rep(list(c(0, 5, 0, 5)), 3))
})
