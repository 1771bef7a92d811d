chunk <- function(header, ...) {
  c(paste0("```{", header, "}"), ..., "```", "")
}

count_code <- "__global__ void count(int *x) { x[threadIdx.x] = threadIdx.x * STEP; }"

knit_quietly <- function(...) {
  testthat::skip_if_not_installed("knitr")
  # The default device for figures warns on a machine with no X11 libraries.
  previous <- knitr::opts_chunk$set(dev = "pdf")
  on.exit(knitr::opts_chunk$set(previous))
  knitr::knit(..., quiet = TRUE, envir = new.env())
}

knitted <- function(...) {
  knit_quietly(text = c(...))
}

test_that("a chunk is shown as C++, and defines its kernels", {
  output <- knitted(
    chunk(
      "cuda, engine.opts = list(define = list(STEP = 2)), output.var = 'mod'",
      "__device__ int level = 7;", "namespace ns {", count_code, "}"
    ),
    chunk("r", "count(integer(3), .block = 3)", "cuda_global(mod, 'level')")
  )
  expect_match(output, "``` ?cpp\n__device__ int level")
  expect_match(output, "## [1] 0 2 4", fixed = TRUE)
  expect_match(output, "## [1] 7", fixed = TRUE)
})

test_that("eval, echo and error work as for R", {
  expect_match(knitted(chunk("cuda, eval = FALSE", "not code")), "not code")
  expect_no_match(knitted(chunk("cuda, echo = FALSE", fill_code)), "fill")
  expect_match(knitted(chunk("cuda, error = TRUE", "not code")), "## Error: The code did not")
  expect_error(
    suppressMessages(knitted(chunk("cuda, error = FALSE", "not code"))),
    class = "cuda_compile_error"
  )
})

test_that("an error that would not be shown stops the knitting", {
  expect_error(
    suppressMessages(knitted(chunk("cuda, error = TRUE, include = FALSE", "not code"))),
    class = "cuda_compile_error"
  )
})

test_that("headers are found in a relative root.dir and beside the document, cached or not", {
  skip_if_not_installed("knitr")
  withr::local_dir(withr::local_tempdir())
  dir.create("root")
  dir.create("text")
  writeLines("#define BASE 2", "root/base.h")
  writeLines("#define STEP (BASE + 1)", "text/step.h")
  writeLines(con = "text/report.Rmd", c(
    chunk("r", "knitr::opts_knit$set(root.dir = 'root')"),
    chunk("cuda, cache = TRUE", "#include \"base.h\"", "#include \"step.h\"", count_code),
    chunk("r", "count(integer(3), .block = 3)")
  ))
  for (run in 1:2) {
    output <- readLines(knit_quietly("text/report.Rmd"))
    expect_match(output, "[1] 0 3 6", fixed = TRUE, all = FALSE)
  }
})

test_that("cached chunks bring back their kernels and arrays in a new R", {
  skip_if_not_installed("knitr")
  skip_if_not_installed("codetools")
  folder <- withr::local_tempdir("caf\u00e9 report")
  dir.create(file.path(folder, "text"))
  writeLines("#define STEP 3", file.path(folder, "text", "step.h"))
  writeLines(con = file.path(folder, "text", "report.Rmd"), c(
    chunk("cuda, cache = TRUE", "#include \"step.h\"", count_code),
    chunk(
      "r, cache = TRUE", "cat('ran\\n', file = 'runs', append = TRUE)",
      "x <- count(cuda_zeros(3, 'integer'), .block = 3)", "again <- count"
    ),
    chunk("r, cache = TRUE, cache.lazy = FALSE", "y <- x + 1L"),
    chunk("r", "c(x[], y[], again(1:2, .block = 2), count(1:2, .block = 2))")
  ))
  for (run in 1:2) {
    output <- in_new_r({
      setwd(.(folder))
      readLines(knitr::knit("text/report.Rmd", quiet = TRUE, envir = globalenv()))
    })$value
    expect_match(output, "[1] 0 3 6 1 4 7 0 3 0 3", fixed = TRUE, all = FALSE)
  }
  expect_identical(readLines(file.path(folder, "text", "runs")), "ran")
})

test_that("loading cudar does not load knitr", {
  expect_false(in_new_r(isNamespaceLoaded("knitr"))$value)
})

test_that("an empty chunk defines nothing, and unnamed engine options are refused", {
  expect_no_match(knitted(chunk("cuda, error = FALSE")), "Error")
  output <- knitted(chunk("cuda, engine.opts = '-DSTEP=2', error = TRUE", count_code))
  expect_match(output, "must be a named list")
})
