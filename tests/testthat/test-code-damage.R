test_that("a cut image of the emulator's, or one with a wrong size, is refused", {
  expect_identical(run_sweep("damage.R", quote(cut_emulator_images())), character())
})

test_that("a cut cubin, fatbin, object, library or LTO-IR is refused", {
  skip_without_library("nvJitLink")
  paths <- file.path(withr::local_tempdir(), c("cubin", "ltoir", "fatbin", "object.o", "library.a"))
  for (path in paths[1:2]) {
    image <- cuda_compile(fill_code, arch = "sm_80", options = "-rdc=true", output = basename(path))
    writeBin(as.raw(image), path)
  }
  built_by_nvcc(fill_code, c("-arch=sm_80", "-rdc=true", "-fatbin"), paths[3])
  built_by_nvcc(fill_code, c("-arch=sm_80", "-dc"), paths[4])
  system2("ar", shQuote(c("rcs", paths[5], paths[4])))
  expect_identical(run_sweep("damage.R", call("cut_gpu_images", paths)), character())
})

test_that("an image whose attributes are lost is read from its bytes", {
  image <- structure(cuda_compile(saxpy_code), format = NULL)
  expect_identical(names(cuda_module(image = image)), "saxpy")
})

test_that("a saved array with wrong fields, a wrong slot or a cut is refused", {
  damage <- call("damage_saved_arrays", normalizePath(test_path("fixtures")))
  expect_identical(run_sweep("damage.R", damage), character())
})
