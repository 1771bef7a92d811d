test_that("what has no translation is refused before any compiler runs, with advice", {
  folder <- withr::local_tempdir()
  withr::local_envvar(CUDAR_CACHE_DIR = folder)
  dates <- Sys.Date() + 1:3
  recursive <- function(n) if (n < 2) 1 else n * recursive(n - 1)
  expect_untranslatable(function(i) print(i), "`print\\(i\\)`.*Return what you want to see")
  expect_untranslatable(function(i) lm(i ~ 1), "solve\\(crossprod")
  expect_untranslatable(function(i) paste("a", i), "Strings cannot be made")
  expect_untranslatable(function(i) dates <<- i, "only its own variables")
  expect_untranslatable(function(i) no_such_function(i), "no function `no_such_function`")
  expect_untranslatable(function(i) i + no_such_object, "no object `no_such_object`")
  expect_untranslatable(function(i) dates[i], "`dates` is a Date")
  expect_untranslatable(recursive, "calls itself.*loop")
  expect_untranslatable(function(i) list(a = i), "result is a list")
  expect_untranslatable(function(i) c("a", "b")[i], "result is a string")
  expect_untranslatable(function(i) i + "a", "Strings")
  expect_untranslatable(function(i) mean(i, weights = 1), "no argument `weights`.*x, trim, na.rm")
  expect_untranslatable(function(i) pt(i, 2, ncp = 1), "no argument `ncp`")
  expect_untranslatable(function(i) quantile(1:i, type = 1), "default type")
  expect_untranslatable(function(i) dnorm(1, log = i > 1), "`log` must be the same")
  expect_untranslatable(function(i, other) other, "`other` is missing")
  expect_untranslatable(function(i) (if (i > 1) sin else cos)(i), "not a function")
  expect_untranslatable(function(i) i * 1i, "complex|1i")
  expect_untranslatable(function(i) pmax(), "`pmax\\(\\)`")
  expect_untranslatable(function(i) iris$Species[i] + 1, "factor.*as.integer")
  expect_untranslatable(function(i) cor(1:i, 1:i, use = "all.obs"), "must be one of")
  expect_untranslatable(function(i, n = length(x)) for (x in 1:i) n, "force\\(n\\)")
  lacking <- function(given) function(i) given
  expect_untranslatable(lacking(), "`given` is missing")
  expect_error(cuda_sapply(1:2, lacking(stop("the user's own"))), "^the user's own$")
  expect_untranslatable(function(i) break, "not in a loop")
  expect_identical(cuda_cache_info()$entries, 0L)
})

test_that("a refusal has the expression, and its line in the file or in the function", {
  path <- withr::local_tempfile(pattern = "café model", fileext = ".R")
  lines <- c("# A model", "helper <- function(x) {", "  y <- x", "  if (nchar(y) > 1) 2", "}")
  writeBin(charToRaw(paste0(lines, "\r\n", collapse = "")), path)
  for (keeps in c(TRUE, FALSE)) {
    source(path, local = TRUE, keep.source = keeps)
    error <- catch(cuda_sapply(1:2, function(i) helper(i)))
    expect_s3_class(error, c("cuda_translation_error", "cuda_error"))
    expect_identical(error$expression, quote(nchar(y)))
    expect_identical(error$line, 4L)
    expect_match(conditionMessage(error), if (keeps) "4 of .*model.*R" else "4 of helper\\(\\)")
  }
})

test_that("code past the limits of depth and size is refused", {
  deep <- Reduce(function(code, k) call("+", code, 1), 1:2000, quote(i))
  expect_untranslatable(as.function(c(alist(i = ), deep)), "nested more than")
  doubled <- function(f) function(x) f(x) + f(x)
  expect_untranslatable(Reduce(function(f, k) doubled(f), 1:25, function(x) x), "over 10000 calls")
})

test_that("an element fails where R does, in R's words", {
  v <- c(1, NA, 3)
  expect_translated(
    if (v[i] > 0) 1, if (NaN * i) 1, if (v[0:(i - 1)]) 1, while (v[i] < 0) 1, 1:v[i],
    numeric(1 - i), backsolve(diag(c(1, i - 2, 1)), 1:3),
    abs(if (i < 3) i), -(if (i < 3) i), stopifnot(i < 3),
    stopifnot("too big" = i < 2), stopifnot(c(3, 2) > i),
    if (i > 1) stop(sprintf("bad %d and %.1f", i, i / 2)), if (i > 2) stop("at ", i > 0, " ", i)
  )
})

test_that("the error is that of the first element that fails, and the device works on", {
  values <- cuda_array(1:10)
  lookup <- function(k) if (k %% 7000 == 0) stop("seven ", k) else values[[k %/% 2000 + 1]]
  error <- catch(cuda_sapply(1:40000, lookup))
  expect_s3_class(error, c("cuda_element_error", "cuda_error"))
  expect_identical(error$element, 7000)
  expect_match(conditionMessage(error), "In element 7000: seven 7000")

  error <- catch(cuda_sapply(setdiff(1:40000, 1:5 * 7000), lookup))
  expect_s3_class(error, "subscriptOutOfBoundsError")
  expect_identical(error$element, 19998)
  expect_identical(error$expression, quote(values[[k %/% 2000 + 1]]))
  expect_identical(cuda_sapply(1:3, lookup)[], rep(1L, 3))
})

test_that("results of different lengths, and vectors that are too large, are errors", {
  expect_error(cuda_sapply(c(2, 2, 3), seq_len), "3: .*length 3.*2", class = "cuda_element_error")
  growing <- function(n) {
    x <- numeric(n)
    x[1] <- 1
    sum(x)
  }
  expect_error(cuda_sapply(c(1, 3e9), growing), "element 2: .*2\\^31", class = "cuda_element_error")
  withr::local_options(cudar.memory_limit = 2^27)
  expect_error(cuda_sapply(c(1, 1e8), growing), "2: .*too much", class = "cuda_element_error")
  expect_identical(cuda_sapply(c(1, 1e6), growing)[], c(1, 1))
})

test_that("strings and names in a function never become code", {
  text <- "\"); __trap(); /* \\\n#error oops ??/"
  f <- eval(bquote(function(int) {
    `*/ return; \\` <- int + 1 # nolint: object_name_linter.
    self <- if (int > 5) stop(.(text)) else c(`größe` = `*/ return; \\`)
    switch(.(text), self)
  }))
  expect_like_sapply(1:2, f)
  expect_error(cuda_sapply(6:7, f), text, fixed = TRUE, class = "cuda_element_error")
  code <- grep("^\\s*//", cuda_explain(f), value = TRUE, invert = TRUE)
  expect_false(any(grepl("trap|oops", code)))
})

test_that("Ctrl-C ends an endless loop, and the device works on", {
  skip_without_interrupts()
  run <- in_new_r({
    waits <- function(x) {
      while (x > 0) for (k in 1:100) x <- x + 0
      x
    }
    cuda_sapply(c(0, 0), waits)
    system(sprintf("sleep 0.5 && kill -INT %d", Sys.getpid()), wait = FALSE)
    outcome <- tryCatch(cuda_sapply(rep(1, 1e6), waits), interrupt = function(i) "interrupted")
    list(outcome, cuda_sapply(c(0, -1), waits)[])
  })
  expect_identical(run$value, list("interrupted", c(0, -1)))
})

test_that("an endless loop after an element that fails does not hide the error", {
  f <- function(i) if (i == 1) stop("first") else repeat i <- i + 0L
  expect_error(cuda_sapply(1:64, f), "element 1: first", class = "cuda_element_error")
})

test_that("a long run shows its progress", {
  withr::local_options(cli.progress_show_after = 0, cli.progress_handlers_only = "logger")
  turns <- 0
  advance <- function() if ((turns <<- turns + 1) < 4) turns * 10 else list("outcome")
  shown <- utils::capture.output(outcome <- with_progress(40, advance))
  expect_identical(outcome, list("outcome"))
  expect_match(shown, "10/40", all = FALSE)
})
