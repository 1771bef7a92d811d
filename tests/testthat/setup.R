# One suite for both: the GPU if there is one, and the emulator if not. New R processes follow suit.
if (!nzchar(Sys.getenv("CUDAR_DEVICE"))) {
  chosen <- if (cuda_available()) "0" else "emulator"
  withr::local_envvar(CUDAR_DEVICE = chosen, .local_envir = teardown_env())
}
cat("Testing on ", device_info(cuda_device())$name, "\n", sep = "")

# Here an array must differ from its download, or no test could tell where a result is.
for (class in c("cuda_array", "cuda_factor", "cuda_sparse")) {
  as_it_is <- function(x, path) list(object = x, path = path)
  registerS3method("compare_proxy", class, as_it_is, asNamespace("waldo"))
}
