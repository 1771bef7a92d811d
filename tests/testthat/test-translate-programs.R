source("sweeps/programs.R", local = TRUE)

# CUDAR_PROGRAMS may ask for more.
test_that("random programs have the interpreter's values, types and errors", {
  seeds <- seq_len(as.integer(Sys.getenv("CUDAR_PROGRAMS", 200)))
  for (group in split(seeds, (seeds - 1) %/% 20)) {
    faults <- program_faults(group)
    expect(length(faults) == 0, paste(faults, collapse = "\n\n"))
  }
})
