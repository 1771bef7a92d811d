# Each file of scripts/ is plain R, but for its calls of cuda_array().

# R's own functions alone, and with cudar's in front of them.
r_alone <- as.environment("package:stats")
exported <- list2env(mget(getNamespaceExports("cudar"), asNamespace("cudar"), inherits = TRUE))
parent.env(exported) <- r_alone

script_result <- function(path, parent, wrap) {
  withr::local_seed(1)
  cuda_collect(source(path, local = list2env(list(cuda_array = wrap), parent = parent))$value)
}

# Each script's data has 2,000 elements or more. Other code's reads are announced, and ours counted.
most_elements <- 250

for (path in dir(test_path("scripts"), full.names = TRUE)) {
  test_that(paste(basename(path), "gives base R's results, and keeps its data on the device"), {
    expected <- script_result(path, r_alone, identity)
    .Call(C_longest_download)
    said <- notices(actual <- script_result(path, exported, cuda_array), above = 4 * most_elements)
    expect_identical(said, character())
    expect_lte(.Call(C_longest_download), most_elements)
    expect_equal(actual, expected, tolerance = 1e-6)
  })
}
