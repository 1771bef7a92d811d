# Base R is far slower, so it runs each row once, and leaves out those that take minutes.

measure <- function(name, code, check = sum, calls = 1) {
  if (grepl(Sys.getenv("CUDAR_BENCH_ROWS"), name)) {
    seconds <- system.time(code)[["elapsed"]] / calls
    cat(sprintf("%s\tbase R\t%.17g\t%.17g\n", name, seconds, check(code)))
  }
}

fraction <- function(x) x - floor(x)
