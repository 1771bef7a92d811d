# Each file of scripts/ is plain R, but for its calls of cuda_array().

# R's own functions alone, and with cudar's in front of them.
r_alone <- as.environment("package:stats")
exported <- list2env(mget(getNamespaceExports("cudar"), asNamespace("cudar"), inherits = TRUE))
parent.env(exported) <- r_alone

script_result <- function(path, parent, wrap) {
  withr::local_seed(1)
  withr::local_options(cli.progress_show_after = Inf)
  cuda_collect(source(path, local = list2env(list(cuda_array = wrap), parent = parent))$value)
}

for (path in dir(test_path("scripts"), full.names = TRUE)) {
  test_that(paste(basename(path), "gives base R's results, and keeps its data on the device"), {
    # Each script's data has 2,000 elements or more, or makes a matrix that has.
    size <- 2000
    measured <- function(x) {
      size <<- max(size, length(x))
      x
    }
    expected <- script_result(path, r_alone, measured)
    .Call(C_longest_download)
    said <- notices(actual <- script_result(path, exported, cuda_array), above = 1000)
    expect_equal(actual, expected, tolerance = 1e-6)
    # Other code's downloads are announced, and ours are counted.
    expect_identical(said, character())
    expect_lt(.Call(C_longest_download), size / 10)
  })
}

# The code up to the last upload makes the data, and the rest is the function.
for (path in dir(test_path("scripts"), full.names = TRUE)) {
  test_that(paste(basename(path), "gives the same with cuda_jit(), for new data too"), {
    withr::local_options(cli.progress_show_after = Inf)
    code <- as.list(parse(path, keep.source = FALSE))
    making <- seq_len(max(which(vapply(code, function(x) "cuda_array" %in% all.names(x), NA))))
    home <- new.env(parent = exported)
    f <- as.function(list(as.call(c(quote(`{`), code[-making]))), home)
    counter <- counted_jit(f)
    for (seed in 1:2) {
      withr::with_seed(seed, lapply(code[making], eval, home))
      expected <- call_outcome(f, list(), seed)
      expect_length(expected, 4)
      expect_identical(call_outcome(counter$call, list(), seed), expected)
    }
  })
}
