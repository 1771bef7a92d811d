# Calls a function of the files in sweeps/ in a new R, which has only the emulator, little memory on
# it, and an empty working folder. So a crash is one failure, and no other test sees the damage.
run_sweep <- function(files, call) {
  files <- normalizePath(c("helper.R", file.path("sweeps", files)))
  folder <- withr::local_tempdir()
  env <- c(CUDAR_DEVICE = "emulator", CUDAR_DRIVER = "no driver", CUDAR_EMULATOR_MEMORY = 2^25)
  in_new_r(env = env, {
    setwd(.(folder))
    set.seed(1)
    sweep <- new.env(parent = asNamespace("cudar"))
    lapply(.(files), sys.source, sweep)
    eval(quote(.(call)), sweep)
  })$value
}
