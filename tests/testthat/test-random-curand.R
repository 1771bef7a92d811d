pseudo_types <- c(
  pseudo_default = 100, xorwow = 101, mrg32k3a = 121, mtgp32 = 141, mt19937 = 142, philox = 161
)
quasi_types <- c(
  quasi_default = 200, sobol32 = 201, scrambled_sobol32 = 202, sobol64 = 203,
  scrambled_sobol64 = 204
)

# Makes the calls of curand_calls() on a host generator, and prints each number.
c_program <- r"(
  #include <curand.h>
  #include <stdio.h>
  #include <stdlib.h>
  #define DRAW(T, call, n, ...) { \
    T x[256]; \
    if (call(gen, x, n * d, ##__VA_ARGS__)) call(gen, x, n * d + 1, ##__VA_ARGS__); \
    for (int i = 0; i < n * d; i++) printf("%.17g\n", (double)x[i]); \
  }
  int main(int count, char **arguments) {
    int type = atoi(arguments[1]), d = type < 200 ? 1 : 3;
    curandGenerator_t gen;
    curandCreateGeneratorHost(&gen, type);
    if (type < 200) curandSetPseudoRandomGeneratorSeed(gen, 0xfedcba9876543211);
    else curandSetQuasiRandomGeneratorDimensions(gen, d);
    if (type != 141 && type != 142) curandSetGeneratorOffset(gen, 12);
    if (type < 203) DRAW(unsigned, curandGenerate, 5)
    else DRAW(unsigned long long, curandGenerateLongLong, 5)
    DRAW(float, curandGenerateUniform, 3) DRAW(double, curandGenerateUniformDouble, 4)
    DRAW(double, curandGenerateNormalDouble, 1, 0, 1) DRAW(float, curandGenerateNormal, 3, 1, 2)
    DRAW(double, curandGenerateNormalDouble, 55, 1, 2) DRAW(float, curandGenerateLogNormal, 2, 0, 1)
    DRAW(double, curandGenerateLogNormalDouble, 3, 1, 2)
    DRAW(unsigned, curandGeneratePoisson, 7, 30)
  })"

curand_calls <- function(type, host) {
  is_quasi <- type %in% names(quasi_types)
  gen <- curand_generator(
    type,
    seed = if (!is_quasi) "0xfedcba9876543211", offset = if (!startsWith(type, "mt")) 12,
    dimensions = if (is_quasi) 3, host = host
  )
  draws <- suppressWarnings(classes = "cuda_rounding_warning", cuda_collect(list(
    curand_bits(gen, 5), curand_uniform(gen, 3, "float"), curand_uniform(gen, 4),
    curand_normal(gen, 0), curand_normal(gen, 1), curand_normal(gen, 3, 1, 2, "float"),
    curand_normal(gen, 55, 1, 2), curand_lognormal(gen, 2, type = "float"),
    curand_lognormal(gen, 3, 1, 2), curand_poisson(gen, 7, 30)
  )))
  testthat::expect_equal(vapply(draws, NROW, 0), c(5, 3, 4, 0, 1, 3, 55, 2, 3, 7))
  unlist(draws)
}

test_that("every generator gives the numbers that a C program gets", {
  include <- dirname(toolkit_file("include", "curand.h"))
  skip_without_library("cuRAND")
  library <- library_report("cuRAND")$path
  program <- withr::local_tempfile()
  flags <- c(paste0("-I", include), library, paste0("-Wl,-rpath,", dirname(library)))
  system2("cc", shQuote(c("-x", "c", "-", "-x", "none", "-o", program, flags)), input = c_program)
  types <- c(pseudo_types, quasi_types)
  for (type in names(types)) {
    # The host's Mersenne Twister takes seconds to start, so the two start side by side.
    run <- callr::process$new(program, as.character(types[[type]]), stdout = "|")
    ours <- curand_calls(type, host = on_gpu())
    expected <- as.double(run$read_all_output_lines())
    expect_close(ours, expected, 1e-15, inputs = type)
    if (on_gpu()) {
      expect_close(curand_calls(type, host = FALSE), expected, 1e-5, floor = 1, inputs = type)
    }
  }
})

test_that("Philox gives any count, in any shape and either precision", {
  draw <- function(n, ...) curand_normal(curand_generator("philox", 1), n, ...)
  for (n in c(0, 1, 3, 55)) {
    expect_identical(draw(n)[], draw(56)[][seq_len(n)])
  }
  expect_identical(draw(c(2, 3))[], matrix(draw(6)[], 2))
  expect_identical(cuda_type(draw(1, type = "float")), "float")
  expect_gt(ks.test(draw(1e4, 1, 2)[], "pnorm", 1, 2)$p.value, least_p_value)
})

test_that("all 64 bits of a seed count, however it is given", {
  bits <- function(seed) curand_bits(curand_generator("philox", seed), 4)[]
  # The known answer that Philox's authors publish.
  expect_identical(bits(0), c(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8))
  expect_identical(bits(NULL), bits(0L))
  expect_identical(bits("18446744073709551615"), bits(as.raw(rep(255, 8))))
  expect_identical(bits("0x8000000000000000"), bits(2^63))
  expect_identical(bits("010"), bits(10))
  expect_false(identical(bits("9007199254740993"), bits(2^53)))
  for (seed in list(-1, 0.5, NA, 2^64, "-1", "1x", "", " 1", "18446744073709551616", raw(4), 1:2)) {
    expect_refused(bits(seed), "`seed`")
  }
  skip_if_not_installed("bit64")
  expect_identical(bits(bit64::as.integer64("9007199254740993")), bits("9007199254740993"))
})

test_that("the seed and the offset can be set again", {
  gen <- curand_generator("philox", seed = 1)
  first <- curand_uniform(gen, 10)[]
  expect_identical(names(curand_set_offset(gen, 4)), "CURAND_STATUS_SUCCESS")
  expect_identical(curand_uniform(gen, 6)[], first[5:10])
  curand_set_seed(gen, 2)
  curand_set_offset(gen, 0)
  expect_identical(curand_uniform(gen, 6)[], curand_uniform(curand_generator(seed = 2), 6)[])
})

test_that("types and orderings go by name, symbol or enum value", {
  skip_without_library("cuRAND")
  bits <- function(...) curand_bits(curand_generator(..., seed = 1), 4)[]
  symbol <- "CURAND_RNG_PSEUDO_XORWOW"
  for (type in list("XORWOW", "default", symbol, cuda_enum("curandRngType", symbol), 101)) {
    expect_identical(bits(type), bits("xorwow", ordering = "default"))
  }
  expect_false(identical(bits("xorwow", ordering = "seeded"), bits("xorwow")))
  expect_no_error(curand_generator("sobol32", ordering = "default"))
  expect_refused(curand_generator("filox"), "Did you mean \"philox\"")
  expect_refused(curand_generator(cuda_enum("curandOrdering", 100)))
})

test_that("quasi-random draws are a matrix of points", {
  skip_without_library("cuRAND")
  gen <- curand_generator("sobol64", dimensions = 2, offset = 1)
  expect_equal(curand_uniform(gen, 3)[], cbind(c(0.5, 0.75, 0.25), c(0.5, 0.25, 0.75)))
  expect_identical(dim(curand_normal(gen, 0)), c(0L, 2L))
  expect_identical(cuda_type(curand_bits(gen, 1)), "uint64")
  expect_refused(curand_uniform(gen, c(2, 2)), "`n`")
  expect_output(print(gen), "sobol64 in 2 dimensions on")
})

test_that("a host generator gives R vectors, and needs no driver", {
  skip_without_library("cuRAND")
  run <- in_new_r(env = c(CUDAR_DEVICE = "0", CUDAR_DRIVER = "/no/driver"), {
    gen <- curand_generator("xorwow", seed = 1, host = TRUE)
    print(gen)
    list(curand_normal(gen, 3), curand_poisson(gen, c(2, 2), 5), curand_uniform(gen, 0, "float"))
  })
  expect_match(run$stdout, "xorwow on the host")
  expect_identical(vapply(run$value, typeof, ""), c("double", "integer", "double"))
  expect_identical(lengths(run$value), c(3L, 4L, 0L))

  wide <- function(...) curand_bits(curand_generator("scrambled_sobol64", host = TRUE), 2, ...)
  expect_warning(rounded <- wide(), class = "cuda_rounding_warning")
  bytes <- wide(raw = TRUE)
  expect_identical(dim(bytes), c(8L, 2L, 1L))
  expect_equal(colSums(matrix(as.integer(bytes), 8) * 256^(0:7)), c(rounded))
})

test_that("failures are classed by cuRAND's status", {
  skip_without_library("cuRAND")
  expect_status <- function(code, status, pattern) {
    expect_error(code, pattern, class = paste0("CURAND_STATUS_", status))
  }
  expect_status(curand_generator("sobol32", seed = 1), "TYPE_ERROR", "no seed")
  expect_status(curand_generator("mtgp32", offset = 1), "TYPE_ERROR", "no offset")
  expect_status(curand_generator("philox", dimensions = 2), "TYPE_ERROR", "quasi-random")
  expect_status(curand_generator(7), "TYPE_ERROR", "no generator")
  expect_status(curand_generator("sobol32", dimensions = 20001), "OUT_OF_RANGE", "20000")
  expect_status(curand_generator("sobol32", dimensions = 0), "OUT_OF_RANGE", "20000")
  expect_status(curand_generator("philox", ordering = "seeded"), "OUT_OF_RANGE", "ordering")
  expect_status(curand_generator(ordering = "dynamic", host = TRUE), "OUT_OF_RANGE", "on a GPU")
  expect_status(curand_poisson(curand_generator(), 1, 1e6), "OUT_OF_RANGE", "400000")
})

test_that("a generator is a checked handle that leaks nothing", {
  before <- live_handles()
  gen <- curand_generator()
  expect_refused(curand_normal(gen, 1, sd = -1), "`sd`")
  expect_refused(curand_uniform(gen, 1, "integer"), "`type`")
  expect_refused(cuda_graph(curand_uniform(gen, 1)), "inside cuda_graph")
  expect_error(curand_uniform(1, 1), class = "cuda_handle_error")
  expect_error(curand_uniform(unserialize(serialize(gen, NULL)), 1), class = "cuda_handle_error")
  local_fault("curandGenerateUniformDouble", 102L)
  expect_error(curand_uniform(gen, 1), class = "CURAND_STATUS_ALLOCATION_FAILED")
  cuda_free(gen)
  expect_error(curand_set_seed(gen, 1), "freed", class = "cuda_handle_error")
  expect_output(print(gen), "freed")
  expect_identical(live_handles(), before)
})

test_that("a generator's draws stay in order across streams", {
  skip_without_library("cuRAND")
  n <- if (on_gpu()) 2^24 else 2^12
  draw <- function(second_stream) {
    gen <- curand_generator("xorwow", seed = 1)
    with_cuda_stream(cuda_stream(), curand_bits(gen, n))
    with_cuda_stream(second_stream, curand_bits(gen, 8))[]
  }
  expect_identical(draw(cuda_stream()), curand_bits(curand_generator("xorwow", 1, n), 8)[])
})

test_that("without the library, the emulator's Philox still gives cuRAND's numbers", {
  skip_without_library("cuRAND")
  draws <- quote(lapply(c(0, 3, 2^18 - 2, 2^40), function(offset) {
    gen <- curand_generator("philox", seed = 2^40 + 1, offset = offset)
    draws <- lapply(c("double", "float"), function(type) {
      list(
        curand_uniform(gen, 7, type)[], curand_normal(gen, 7, 1, 2, type)[], curand_bits(gen, 7)[],
        utils::tail(curand_lognormal(gen, 2^18, type = type)[])
      )
    })
    curand_set_seed(gen, 5)
    list(draws, curand_uniform(gen, 7)[])
  }))
  alone <- in_new_r(.(draws), env = c(CUDAR_DEVICE = "emulator", CUDAR_TOOLKIT = "/no/toolkit"))
  local_emulator()
  expect_close(unlist(alone$value), unlist(eval(draws)), 1e-5, floor = 1)
})
