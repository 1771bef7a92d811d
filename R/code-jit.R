# Options of the driver's compiler and linker, as a named integer vector under their plain names.

jit_readers <- function() {
  whole <- function(least, most) function(x, name) check_whole(x, least, most, name)
  list(
    max_registers = whole(1, 255),
    threads_per_block = whole(1, 1024),
    optimization_level = whole(0, 4),
    target = function(x, name) as_target(x),
    fallback_strategy = function(x, name) as_enum(x, "CUjit_fallback", "^CU_"),
    generate_debug_info = check_flag,
    generate_line_info = check_flag,
    log_verbose = check_flag,
    lto = check_flag
  )
}

as_jit_options <- function(options, without) {
  if (length(options) == 0) {
    return(integer())
  }
  names <- tolower(sub("^CU_JIT_", "", names(options)))
  if (!is.vector(options) || length(names) == 0 || !all(nzchar(names)) || anyDuplicated(names)) {
    stop_argument("`options` must name each option once, as in list(max_registers = 32).")
  }
  readers <- jit_readers()
  for (name in setdiff(names, setdiff(names(readers), without))) {
    if (name == without) {
      other <- if (name == "lto") "cuda_link()" else "cuda_module()"
      stop_argument("`%s` is an option of %s alone.", name, other)
    }
    stop_unknown(name, names(readers), "an option")
  }
  if (all(c("threads_per_block", "target") %in% names)) {
    stop_argument("CUDA takes `threads_per_block` or `target`, not both.")
  }
  unlist(Map(function(name, x) as.integer(readers[[name]](x, name)), names, options))
}

# A CUjit_target is the architecture's number, plus one of these for a suffix.
target_suffixes <- c(a = 65536L, f = 131072L)

as_target <- function(x) {
  if (is(x, "EnumValue") || is_string(x) && startsWith(x, "CU_")) {
    return(cuda_enum("CUjit_target", x))
  }
  arch <- as_arch(x)
  number <- check_whole(as.numeric(sub("[a-z]$", "", arch)), 1, 65535, "target")
  number + sum(target_suffixes[endsWith(arch, names(target_suffixes))])
}

target_arch <- function(target) {
  suffix <- names(target_suffixes)[target_suffixes == target - target %% 65536L]
  paste(c(target %% 65536L, suffix), collapse = "")
}

# As jit_options_fill() takes them.
driver_options <- function(options) {
  options <- options[names(options) != "lto"]
  if (length(options) > 0) {
    rbind(plain_enum_values("CUjit_option", "^CU_JIT_")[names(options)], options)
  }
}

nvjitlink_options <- function(options, arch, is_lto) {
  if ("threads_per_block" %in% names(options)) {
    stop_argument(
      "`threads_per_block` goes with neither `arch` nor LTO-IR. Give `max_registers` instead."
    )
  }
  given <- function(name) options[names(options) == name]
  is_set <- function(name) any(given(name) == 1)
  level <- given("optimization_level")
  c(
    paste0("-arch=sm_", arch), if (is_lto) "-lto",
    # The cache calls cuInit(), which fails in a forked child. CUDA 12.4 then refuses to link, and
    # it knows this option only with two dashes.
    "--no-cache",
    sprintf("-maxrregcount=%d", given("max_registers")),
    # It has two levels.
    sprintf("-O%d", 3L * (level > 0)),
    if (is_set("generate_debug_info")) "-g",
    if (is_set("generate_line_info")) "-lineinfo",
    if (is_set("log_verbose")) c("-verbose", "-Xptxas=-v")
  )
}
