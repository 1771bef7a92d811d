# Abuses the package for a minute or two, and stops with an error if it suffers. It needs the GPU to
# itself. With CUDAR_DEVICE=emulator it runs a hundredth of the operations.
# Usage: Rscript tools/soak.R [operations] [memory] [interrupts] [reloading]

library(cudar)
set.seed(1)

saxpy_code <- "
  __global__ void saxpy(int n, double a, const double *x, double *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  }"

resident_megabytes <- function() {
  line <- grep("^VmRSS", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

used_bytes <- function() {
  gc()
  cuda_memory()[["used"]]
}

check_health <- function() {
  stopifnot(sum(cuda_array(1:100) * 2) == 10100)
}

# Each makes at least `calls` calls of cudar, and checks what it can.
mixed_operations <- function() {
  saxpy <- cuda_kernel(saxpy_code)
  x <- cuda_array(as.double(1:1000))
  m <- cuda_array(diag(20) + 1)
  stream <- cuda_stream()
  list(
    list(calls = 6, run = function() stopifnot(sum((x - 1) * 2 - x * 2 + 3) == 1000)),
    list(calls = 6, run = function() stopifnot(max(abs(sqrt(x * x) - x) + 1) == 1)),
    list(calls = 3, run = function() stopifnot(saxpy(9, 2, x, cuda_zeros(9), .n = 9)[5] == 10)),
    list(calls = 3, run = function() stopifnot(identical((cuda_array(1:50) + 1L)[], 2:51))),
    list(calls = 4, run = function() stopifnot(mean(cuda_runif(500) * 2 < 2) == 1)),
    list(calls = 4, run = function() stopifnot(sum(colSums(m %*% m) / 441) == 20)),
    list(calls = 4, run = function() with_cuda_stream(stream, cuda_compute(x * 3 + 1))),
    list(calls = 3, run = function() cuda_event_record(cuda_event(), cuda_stream())),
    list(calls = 2, run = function() tryCatch(chol(-m), cuda_linalg_error = identity)),
    list(calls = 3, run = function() stopifnot(sort(-x)[1] == -1000))
  )
}

soak_operations <- function() {
  operations <- mixed_operations()
  weights <- c(30, 30, 10, 10, 5, 2, 10, 1, 0.5, 1)
  goal <- if (is.numeric(cuda_device())) 1e5 else 1e3
  usage <- vapply(1:10, function(round) {
    done <- 0
    for (operation in sample(operations, goal, replace = TRUE, prob = weights)) {
      operation$run()
      done <- done + operation$calls
      if (done >= goal) break
    }
    c(device = used_bytes(), host = resident_megabytes())
  }, c(0, 0))
  growth <- usage[, 10] - usage[, 3]
  stopifnot(growth[1] == 0, growth[2] < 20)
  sprintf(
    "%.0f calls; in the last 70%%, device memory grew by %.0f bytes and the host's by %.1f MB",
    10 * goal, growth[1], growth[2]
  )
}

soak_memory <- function() {
  cuda_memory_trim()
  ballast <- cuda_zeros((cuda_memory()[["free"]] - 2^29) %/% 8)
  before <- used_bytes()
  for (round in 1:100) {
    held <- list()
    tryCatch(
      repeat held <- c(held, list(cuda_zeros(2^24))),
      CUDA_ERROR_OUT_OF_MEMORY = identity
    )
    stopifnot(length(held) > 0)
    rm(held)
    check_health()
  }
  stopifnot(used_bytes() == before)
  cuda_free(ballast)
  cuda_memory_trim()
  "ran out of memory and recovered 100 times"
}

# Runs `work` again and again until a SIGINT arrives.
interrupt_during <- function(work) {
  tryCatch(interrupt = identity, {
    system(sprintf("sleep %.3f && kill -INT %d", runif(1, 0.05, 0.2), Sys.getpid()), wait = FALSE)
    repeat work()
  })
}

soak_interrupts <- function() {
  host <- as.double(seq_len(2^24))
  device <- cuda_array(host)
  draws <- if (is.numeric(cuda_device())) 3e10 else 1e6
  works <- list(
    function() cuda_array(host),
    function() device[],
    function() mean(cuda_runif(draws)),
    function() cuda_kernel(c(saxpy_code, paste("//", Sys.getpid(), runif(1))))
  )
  before <- used_bytes()
  for (work in rep(works, 5)) {
    interrupt_during(work)
    check_health()
  }
  stopifnot(used_bytes() == before, identical(device[], host))
  "interrupted uploads, downloads, waits and compiles 5 times each"
}

soak_reloading <- function() {
  x <- cuda_array(1:10) + 1L
  for (round in 1:5) {
    # nolint next: object_usage_linter. They must outlive the library.
    dropped <- list(cuda_zeros(10), cuda_stream(), cuda_kernel(saxpy_code))
    path <- system.file(package = "cudar")
    detach("package:cudar", unload = TRUE)
    library.dynam.unload("cudar", path)
    rm(dropped)
    gc()
    library(cudar)
    check_health()
    stopifnot(sum(x) == 65, identical(unserialize(serialize(x, NULL))[], 2:11))
  }
  "unloaded and reloaded 5 times"
}

parts <- list(
  operations = soak_operations, memory = soak_memory, interrupts = soak_interrupts,
  reloading = soak_reloading
)
for (name in if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE) else names(parts)) {
  seconds <- system.time(outcome <- parts[[name]]())[["elapsed"]]
  cat(sprintf("%s, %.0f s: %s\n", name, seconds, outcome))
}
