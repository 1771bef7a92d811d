test_that("ordinary objects keep base R's laziness, missing arguments and lookup by name", {
  expect_identical(ifelse(TRUE, 1, stop("not needed")), 1)
  expect_identical(ifelse(c(a = FALSE), stop("not needed"), "no"), c(a = "no"))
  expect_identical(matrix(1:6, ncol = 2), base::matrix(1:6, ncol = 2))
  expect_identical(
    list(matrix(), diag(2), diag(nrow = 2), diag(3, 1)),
    list(base::matrix(), base::diag(2), base::diag(2), base::matrix(3))
  )
  twice <- function(x, y = 0) 2 * x + y
  expect_identical(apply(diag(2), 1, "twice"), 2 * diag(2))
  expect_identical(outer(1, 1, "twice"), matrix(3))
  expect_identical(sweep(matrix(1), 1, 1, "twice"), matrix(3))
  expect_identical(order(c("b", "a"), decreasing = TRUE), 1:2)
  expect_identical(pmin(as.Date("2020-01-01"), as.Date("2019-01-01")), as.Date("2019-01-01"))
  expect_identical(c(max.col(diag(2)), max.col(matrix(1, 1, 3), "last")), 1:3)
  expect_identical(var(1:3, use = "complete.obs"), 1)
})

test_that("an error in an argument keeps its class", {
  expect_error(colSums(cuda_zeros(c(1e7, 1e7))), class = "CUDA_ERROR_OUT_OF_MEMORY")
  expect_error(outer(1, stop(errorCondition("mine", class = "mine"))), class = "mine")
})

test_that("no primitive is masked", {
  masked <- intersect(getNamespaceExports("cudar"), ls(baseenv()))
  differs <- function(name) !identical(getExportedValue("cudar", name), get(name, baseenv()))
  masked <- Filter(differs, masked)
  expect_false(any(vapply(mget(masked, baseenv()), is.primitive, NA)))
})

test_that("arrays and Matrix's matrices both work, whichever is attached first", {
  skip_if_not_installed("Matrix")
  code <- quote({
    use <- function(x) {
      diag(x) <- 3
      c(
        as.vector(rowSums(x)), as.vector(diag(t(x))), as.vector(which(x > 1)), mean(x),
        sum(drop(x)), as.vector(colMeans(crossprod(x))), as.vector(head(x, 1)), all.equal(x, x)
      )
    }
    m <- matrix(c(1, 0, 2, 1), 2)
    stopifnot(all.equal(use(cuda_array(m)), use(m)), all.equal(use(Matrix(m)), use(m)))
    cat("agreed")
  })
  for (packages in list(c("cudar", "Matrix"), c("Matrix", "cudar"))) {
    script <- withr::local_tempfile(lines = c(sprintf("library(%s)", packages), deparse(code)))
    expect_identical(callr::rscript(script, show = FALSE)$stdout, "agreed")
  }
})

test_that("a mask has R's arguments, and R's function sees the call as it was", {
  for (name in setdiff(dispatched$masks, "max.col")) {
    expect_identical(formals(args(get(name))), formals(args(r_function(name))), label = name)
  }
  expect_identical(formals(max.col)[1:2], as.list(formals(base::max.col)))
  expect_error(max.col(diag(2), other = 1), "unused argument")
  m <- diag(2)
  sum <- 1
  expect_identical(dist(m), `attr<-`(stats::dist(m), "call", quote(dist(x = m))))
  expect_identical(list(apply(m, 1, sum), sapply(1:2, sum)), list(c(1, 1), 1:2))
  expect_identical(svd(1:3), base::svd(1:3))
  expect_identical(ts(1:4, end = 9, deltat = 0.5), stats::ts(1:4, end = 9, deltat = 0.5))
  expect_identical(dgamma(1, 2, scale = 3), stats::dgamma(1, 2, scale = 3))
  expect_identical(replicate(2, sum + 1), c(2, 2))
  expect_identical(list(sapply(NULL, c), sapply("a", c)), list(list(), c(a = "a")))
})

test_that("every method is registered for its own generic", {
  is_registered <- function(generic) {
    home <- if (package_of(generic) == "methods") "base" else package_of(generic)
    table <- asNamespace(home)[[".__S3MethodsTable__."]]
    exists(paste0(generic, ".cuda_array"), table, inherits = FALSE)
  }
  expect_identical(Filter(Negate(is_registered), dispatched$methods), character())
  expect_true(all(dispatched$masks %in% getNamespaceExports("cudar")))
})

test_that("library() says in one line that it masks", {
  script <- withr::local_tempfile(lines = "library(cudar)")
  said <- callr::rscript(script, show = FALSE)$stderr
  expect_match(said, "^cudar masks [^\n]*cuda-masks[^\n]*\n$")
})

# The value of `code` in a new R, after attaching these packages in this order.
after_attaching <- function(packages, code) {
  callr::r(args = list(packages, substitute(code)), function(packages, code) {
    lapply(packages, library, character.only = TRUE)
    eval(code, globalenv())
  })
}

test_that("bit64's functions keep their meaning, whichever is attached first", {
  skip_if_not_installed("bit64")
  for (packages in list(c("cudar", "bit64"), c("bit64", "cudar"))) {
    found <- after_attaching(packages, {
      use <- function(f, large) f(large)
      i <- as.integer64(c(5, -3, 2))
      # bit64 sorts a seq_along() in place, which R would send back as it was made. So it is copied.
      list(use(order, i) + 0L, use(rank, i), cuda_type(order(cuda_array(2:1))))
    })
    expect_identical(found, list(c(2L, 3L, 1L), c(3, 1, 2), "integer"))
  }
})

test_that("beside Matrix, arrays stay on the device and errors keep their classes", {
  skip_if_not_installed("Matrix")
  for (packages in list(c("cudar", "Matrix"), c("Matrix", "cudar"))) {
    found <- after_attaching(packages, {
      x <- cuda_array(diag(2))
      results <- list(colSums(x), diag(x), solve(diag(2), x), t(x), crossprod(x), which(x > 0))
      caught <- function(f) tryCatch(f(chol(-x)), cuda_linalg_error = function(e) e$index)
      list(
        unique(vapply(results, cuda_type, "")), vapply(list(solve, t, det, diag, mean), caught, 0L),
        is(colSums(sparseMatrix(1, 2, x = 1), sparseResult = TRUE), "sparseVector"),
        as.vector(solve(Matrix(c(2, 0, 1, 2), 2), x[, 1]))
      )
    })
    expect_identical(found, list(c("double", "integer"), rep(1L, 5), TRUE, c(0.5, 0)))
  }
})

test_that("a package imports cudar beside stats, as the help says", {
  folder <- withr::local_tempdir()
  source <- withr::local_tempdir()
  dir.create(file.path(source, "R"))
  about <- list(Package = "user", Version = "0.1", Imports = "cudar, stats")
  write.dcf(about, file.path(source, "DESCRIPTION"))
  writeLines(con = file.path(source, "NAMESPACE"), c(
    "import(stats, except = c(dnorm, var))",
    "importFrom(cudar, dnorm, var, colSums, crossprod, cuda_array)", "export(fit)"
  ))
  writeLines(
    "fit <- function(x) list(colSums(dnorm(crossprod(x) %*% x + 1)), var(c(x)), mad(x[]))",
    file.path(source, "R", "fit.R")
  )
  installed <- callr::rcmd("INSTALL", c("-l", folder, source), fail_on_status = TRUE)
  expect_no_match(installed$stderr, "arning")
  found <- callr::r(libpath = c(folder, .libPaths()), function() {
    fit <- getExportedValue("user", "fit")
    ours <- fit(cudar::cuda_array(diag(2)))
    list(cudar::cuda_type(ours[[1]]), cudar::cuda_collect(ours), fit(diag(2)))
  })
  expect_identical(found[[1]], "double")
  expect_equal(found[[2]], found[[3]])
})

test_that("a mask evaluates its data in the order that R's function does", {
  data <- list(x = c(0.2, 0.5, 0.7), m = diag(3) + 1, design = cbind(1, 1:3))
  calls <- alist(
    findInterval(x = x, vec = x), tapply(X = x, INDEX = 1:3, FUN = sum), ave(x = x, g = 1:3),
    match(x = x, table = x), `%in%`(x = x, table = x), factor(x = x, levels = x, labels = x),
    approx(x = x, y = x, xout = x), approxfun(x = x, y = x), p.adjust(p = x, n = 4),
    lm.fit(x = design, y = x, offset = x), lm.wfit(x = design, y = x, w = x, offset = x),
    glm.fit(x = design, y = x, weights = x, start = 1:2, offset = x), .lm.fit(x = design, y = x),
    glm.fit(x = design, y = x, etastart = x, mustart = x, offset = x), table(a = x, b = x),
    kmeans(x = design, centers = 2), mahalanobis(x = m, center = x, cov = m), cor(x = x, y = x),
    cov.wt(x = m, wt = x, center = x), kronecker(X = m, Y = m), outer(X = x, Y = x),
    rnbinom(n = 2, size = 2, mu = x), rgamma(n = 2, shape = 2, scale = x), atan2(y = x, x = x),
    dgamma(x = x, shape = x, scale = x), besselI(x = x, nu = x), sample(x = x, size = 2, prob = x),
    sweep(x = m, MARGIN = 1, STATS = x), solve(a = m, b = x), backsolve(r = m, x = x),
    var(x = x, y = x), cov(x = x, y = x), `diag<-`(x = m, value = x), qr.solve(a = m, b = x)
  )
  order_in <- function(call, scope) {
    seen <- NULL
    note <- function(name, value) {
      seen <<- c(seen, name)
      value
    }
    for (name in names(call)[-1]) call[[name]] <- as.call(list(note, name, call[[name]]))
    eval(call, data, scope)
    seen
  }
  withr::local_seed(1)
  for (call in calls) {
    expected <- order_in(call, asNamespace("stats"))
    expect_identical(order_in(call, topenv()), expected, label = deparse1(call))
  }
})

test_that("a hidden function that reads its call sees the variables' names", {
  theirs <- function(...) list(...names(), vapply(as.list(match.call())[-1], is.name, NA), ..2)
  mask <- yielding_mask("table", theirs)
  count <- 0
  a <- 1
  expect_identical(mask(a, b = count <- count + 1), list(c("", "b"), c(TRUE, b = FALSE), 1))
  expect_identical(count, 1)
  expect_identical(yielding_mask("table", function(...) match.call())(a), quote(table(a)))
  expect_identical((function(...) mask(...))(a, 5)[[3]], 5)
})
