# An array as the vector that R's own C code, and any package's, reads.

test_that("an array is a vector of R's type, and an S4 object of its class", {
  host_types <- c(
    double = "double", float = "double", integer = "integer", logical = "logical", raw = "raw",
    complex = "complex", int64 = "double", uint32 = "double", uint64 = "double"
  )
  for (type in names(host_types)) {
    x <- cuda_array(c(1, 0), type)
    expect_identical(c(NULL, x), as.vector(c(1, 0), host_types[[type]]))
    expect_true(isS4(x) && is(x, "cuda_array") && is.atomic(x))
  }
})

test_that("R's C code gives the right answer, where it gave a wrong one", {
  x <- cuda_array(c(1, 2, 3))
  expect_equal(nlminb(0, function(m) crossprod(x - m))$par, 2, tolerance = 1e-6)
  expect_true(is.double(x) && identical(x, x + 0) && isTRUE(crossprod(x) > 0))
  expect_null(stopifnot(x > 0))
  expect_identical(unlist(list(x, x)), c(1, 2, 3, 1, 2, 3))
  expect_identical(rep(1:2, each = cuda_array(2L)), c(1L, 1L, 2L, 2L))
  frame <- data.frame(a = c(1, NA, 3))
  frame$b <- cuda_array(c(NA, 5, 6))
  expect_identical(cuda_collect(na.omit(frame)), na.omit(cuda_collect(frame)))
})

test_that("a compile or a message in the middle of R's C code leaves its text whole", {
  run <- in_new_r(env = c(CUDAR_CACHE_DIR = withr::local_tempdir()), {
    x <- cuda_array(c(1, 2, 3))
    texts <- function(x) {
      list(
        sprintf("RSS = %.2f", crossprod(x) / 2), sprintf("a %s", x * x),
        sprintf("b %g", sum(x + x)),
        gettextf("%s %d", "c", x > 1), capture.output(write.csv(cbind(x) / 7)),
        eval(str2lang(deparse1(x / 7 - 1)))[], capture.output(cat(x / 7 + 1))
      )
    }
    first <- texts(x)
    options(cudar.download_notice = 0)
    loud <- withCallingHandlers(texts(x), message = function(m) paste(sprintf("%g", pi)))
    list(first, loud, texts(x[]))
  })
  expect_identical(run$value[[1]], run$value[[3]])
  expect_identical(run$value[[2]], run$value[[3]])
})

test_that("sprintf() and format() keep their meaning for any type and class of array", {
  withr::local_options(cudar.download_notice = 100)
  fives <- rep(5, 100)
  suppressMessages({
    expect_identical(sprintf("%.0f", cuda_array(fives, "int64")), rep("5", 100))
    expect_identical(sprintf("%g", unclass(cuda_array(fives))), rep("5", 100))
    expect_identical(format.default(cuda_array(fives), scientific = TRUE)[[1]], "5e+00")
    expect_identical(format(unclass(cuda_array(fives / 7))), format(fives / 7))
  })
  expect_length(notices(sprintf("%s", cuda_array(fives))), 1)
})

test_that("a large read names the user's call, once", {
  fresh <- function() cuda_array(as.double(1:200))
  total <- function(x) max(0, x)
  environment(total) <- globalenv()
  expect_match(notices(total(fresh())), "^total\\(\\) downloads 1.6 KiB")
  x <- fresh()
  y <- sqrt(x)
  expect_identical(substr(notices(lm(y ~ x)), 1, 4), "lm()")
  expect_length(notices(t.test(fresh())), 1)
  expect_length(notices(for (each in fresh()) NULL), 1)
})

test_that("a few elements, a look and new attributes download nothing more", {
  x <- cuda_array(matrix(as.double(1:1e4), 100))
  expect_length(notices({
    elements <- c(.subset2(x, 9000), unclass(x)[5:7], rep(1, each = x[2, drop = FALSE])[2])
    capture.output(x, str(x), str(list(x)), object.size(x))
    y <- structure(x, unit = "m")
  }), 0)
  expect_identical(elements, c(9000, 5, 6, 7, 1))
  expect_true(is_array(y) && is_array(y + 1))
})

test_that("elements are right in any order of reading", {
  withr::local_seed(1)
  h <- runif(3e4)
  for (at in list(sample(3e4, 20), 3e4:29000, 100:5000, sample(3e4))) {
    expect_identical(.subset(cuda_array(h), at), h[at])
  }
  expect_identical(max(0L, cuda_array(1:3000)), 3000L)
})

test_that("R never reads what was there before a write", {
  for (n in c(3, 2e4)) {
    x <- cuda_zeros(n)
    reads <- function() c(.subset2(x, 2), max(-1, x), stats::pt(x, 1)[[n]])
    replay <- cuda_graph(fill(x, 3))
    writes <- alist(fill(x, 1), cuda_copy(rep(2, n), x), replay(), cuda_copy(x + 1, x))
    for (k in seq_along(writes)) {
      reads()
      eval(writes[[k]])
      expect_identical(reads(), c(k, k, pt(k, 1)))
    }
  }
})

test_that("a write undoes what sort.int() knew", {
  x <- sort.int(cuda_array(as.double(1:200)))
  cuda_copy(c(200:2, NA_real_), x)
  expect_identical(base::order(unclass(x)), c(199:1, 200L))
  expect_true(anyNA(unclass(x)))
})

test_that("a write in the middle of a read is seen by the next", {
  skip_if_not_installed("bit64")
  x <- cuda_array(bit64::as.integer64("9007199254740993"))
  withCallingHandlers(c(0, x), cuda_rounding_warning = function(w) {
    cuda_copy(7, x)
    invokeRestart("muffleWarning")
  })
  expect_identical(c(0, x), c(0, 7))
})

test_that("a graph's code cannot read an array, even one that was read before", {
  x <- cuda_zeros(3)
  c(0, x)
  expect_error(cuda_graph(c(0, fill(x, 1))), "cuda_graph", class = "cuda_error")
})

test_that("a write on the host reaches no other value", {
  for (n in c(3, 2e4)) {
    x <- cuda_array(rep(1, n))
    later <- x + 0
    y <- unclass(x)
    y[2] <- 9
    class(y) <- class(x)
    expect_identical(c(sum(y), sum(x), sum(later), max(0, x)), c(n + 8, n, n, 1))
    expect_identical(unserialize(serialize(y, NULL))[[2]], 9)
    expect_identical(sort.int(x * -1, method = "quick")[[1]], -1)
  }
})

test_that("a write to what a verb or structure() gave leaves the original", {
  same <- alist(
    unname(x), structure(x, a = 1), `attr<-`(x, "a", 1), drop(x), +x, na.omit(x), head(x, n), c(x),
    setNames(x, NULL), pmax(x), cuda_array(x), cuda_array(x, "double"), rep(x), x[TRUE], round(x)
  )
  for (n in c(3, 100)) {
    x <- cuda_zeros(n)
    for (code in same) {
      y <- eval(code)
      cuda_copy(rep(9, n), y)
      expect_identical(c(sum(x), sum(y)), c(0, 9 * n), label = deparse(code))
    }
    cuda_free(structure(x, a = 1))
    expect_identical(sum(x), 0)
  }
})

test_that("a graph refuses an array that R has copied from under it", {
  x <- structure(cuda_zeros(100), a = 1)
  replay <- cuda_graph(fill(x, 1))
  replay()
  y <- structure(x, b = 2)
  expect_error(replay(), "Capture the graph again", class = "cuda_handle_error")
  expect_identical(sum(y), 100)
})

test_that("a read that cannot be done is a classed error", {
  freed <- cuda_zeros(3)
  c(0, freed)
  cuda_free(freed)
  expect_error(c(0, freed), "freed", class = "cuda_handle_error")
  expect_error(if (freed[[1]]) 1, "freed", class = "cuda_handle_error")
  vast <- cuda_runif(1e13)
  for (read in alist(vast[], stats::pt(0.5, 1, lower.tail = identical(vast, vast + 0)))) {
    error <- suppressMessages(catch(eval(read)))
    expect_s3_class(error, "CUDA_ERROR_OUT_OF_MEMORY")
    expect_match(conditionMessage(error), "Cannot download 72.8 TiB")
  }
  run <- in_new_r({
    x <- cuda_zeros(3)
    parallel::mccollect(parallel::mcparallel(class(catch(c(0, x)))))[[1]]
  })
  expect_true("cuda_error" %in% run$value)
})

test_that("a 64-bit integer that a double cannot hold is read with a warning", {
  skip_if_not_installed("bit64")
  x <- cuda_array(bit64::as.integer64(c("1", "9007199254740993")))
  expect_warning(c(0, x), class = "cuda_rounding_warning")
  expect_identical(expect_silent(c(0, cuda_array(2^53, "int64"))), c(0, 2^53))
})

test_that("attributes last where base R keeps them", {
  data <- list(
    x = structure(c(a = 2, b = 1), unit = "m"), y = structure(3:4, unit = "s", by = "me"),
    m = structure(matrix(c(2, 1, 1, 3), 2), unit = "m"), l = structure(c(TRUE, NA), note = 1)
  )
  expect_like_base(
    data, x, x + y, y * x, x + 1:4, 1 / y, x > y, !l, -l, x[1:2], replace(x, 1, 0), t(m), t(x),
    replace(x, 4, 0), `dim<-`(y, 2:1), setNames(y, 1:2), unname(x), drop(m), rev(x), c(x, y),
    pmin(x, y), ifelse(l, 1, 0), cumsum(x), m %*% m, `diag<-`(m, 0), sweep(m, 1, 1:2), chol(m),
    scale(m) + 1, rep(x, 2), sort(x), `[<-`(m, , 1, 0),
    tolerance = 1e-14
  )
  expect_identical(attr(scale(cuda_array(data$m)) + 1, "scaled:center"), c(1.5, 2))
  expect_identical(cuda_array(AirPassengers)[], c(AirPassengers))
})

test_that("a class can hold an array, or extend the class", {
  run <- in_new_r({
    setClass("fit", slots = c(x = "cuda_array", n = "numeric"), where = globalenv())
    setClass("tagged", contains = "cuda_array", slots = c(tag = "character"), where = globalenv())
    x <- new("tagged", cuda_array(diag(2)), tag = "mine")
    list(new("fit", x = x)@x@tag, new("fit", n = 1)@n, sum(x %*% x + x), cuda_type(x), dim(x))
  })
  expect_identical(run$value, list("mine", 1, 4, "double", c(2L, 2L)))
})
