# Writes the CUDA source of a fused kernel from the programs that src/array/program.c builds.

step_kinds <- c("position", "argument", "load", "call")

device_types <- c(
  double = "double", float = "float", integer = "int", raw = "unsigned char", complex = "double2",
  int64 = "index_t", uint32 = "unsigned", uint64 = "unsigned long long"
)

# A longer program has work enough between its loads, and would be slow to compile in copies.
max_unrolled_steps <- 48

expression_source <- function(program, name) {
  kind <- step_kinds[program$kind]
  type <- device_types[program$type]
  number <- seq_along(kind)
  operands <- vapply(program$operands, function(from) paste0("v", from, collapse = ", "), "")
  # Loads at the kernel's own position come first, all together.
  kind[kind == "load" & operands == "v1"] <- "direct"
  values <- cbind(
    position = "at[k]", argument = paste0("a", number), direct = sprintf("d%d[k]", number),
    load = sprintf("a%d[%s]", number, operands), call = sprintf("%s(%s)", program$op, operands)
  )
  value <- values[cbind(number, match(kind, colnames(values)))]
  declared <- ifelse(kind == "argument", paste0(type, " "), sprintf("const %s *", type))
  c(
    sprintf("struct %s {", name),
    sprintf("  typedef %s type;", type[program$result]),
    sprintf("  alignas(8) %sa%d;", declared, number)[!kind %in% c("position", "call")],
    "  template <class At> CUDAR_INLINE void evaluate(const At &at, type *out) const {",
    sprintf("    %1$s d%2$d[At::count]; load(d%2$d, a%2$d, at);", type, number)[kind == "direct"],
    if (length(kind) > max_unrolled_steps) "#pragma unroll 1" else "#pragma unroll",
    "    for (int k = 0; k < At::count; k++) {",
    sprintf("      %s v%d = %s;", type, number, value),
    sprintf("      out[k] = v%d;", program$result),
    "    }", "  }", "};"
  )
}

kernel_source <- function(consumer, programs) {
  ops <- unlist(lapply(programs, `[[`, "op"))
  areas <- unique(sub("::.*", "", grep("::", ops, fixed = TRUE, value = TRUE)))
  headers <- c(paste0("consumers/", sub("<.*", "", consumer)), sprintf("ops/%s", areas))
  structs <- paste0("expression", seq_along(programs))
  arguments <- paste0("e", seq_along(programs))
  c(
    # From inst/include, which every compile searches.
    sprintf("#include <../kernels/%s.h>", headers),
    "namespace cudar {",
    unlist(Map(expression_source, programs, structs)),
    sprintf("typedef %s consumer;", consumer),
    sprintf(
      "__global__ void __launch_bounds__(threads) fused(consumer consume, %s) { consume(%s); }",
      toString(paste(structs, arguments)), toString(arguments)
    ),
    "}"
  )
}

# C calls this. A contracted a * b + c would have other bits than a stored a * b gives.
compile_programs <- function(consumer, programs, device) {
  the$fused_kernels <- fused_kernel_count() + 1
  interlude({
    module <- new_module(kernel_source(consumer, programs), NULL, NULL, options = "--fmad=false")
    kernel_on(list2env(list(module = module), parent = emptyenv()), device)
  })
}

fused_kernel_count <- function() {
  the$fused_kernels %||% 0
}
