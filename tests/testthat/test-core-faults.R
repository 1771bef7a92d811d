# A new entry of a table needs a workload in sweeps/workloads.R, or a reason in sweeps/faults.R.

for (library in names(.Call(C_fault_routines))) {
  test_that(paste("each", library, "function's failure or absence is classed, and leaks nothing"), {
    if (library %in% c("NVRTC", "nvJitLink", "cuRAND")) {
      skip_without_library(library)
      skip_without_library("NVRTC")
    }
    problems <- run_sweep(c("workloads.R", "faults.R"), call("fail_library", library))
    expect_identical(problems, character())
  })
}
