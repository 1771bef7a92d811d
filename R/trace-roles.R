# What a recording knows of R's functions, by name. One that is not here is simply called, and
# whatever it looks at gets a guard.

# Their results depend on their arguments alone. So do those of the methods and the masks.
host_functions <- c(
  "abs", "all", "any", "append", "array", "as.numeric", "as.double", "as.vector", "besselJ",
  "besselY", "chol.default", "cummax", "cummin", "cumprod", "cumsum", "det", "dmultinom",
  "factorial", "identical", "isFALSE", "isTRUE", "lfactorial", "mad", "max", "min", "pmax.int",
  "pmin.int", "prod", "proportions", "prop.table", "range", "replace", "rep_len", "rep.int",
  "simplify2array", "unlist", "xor", "%*%"
)

# Their arguments are sizes, which get guards.
sizing_functions <- c(":", "integer", "logical", "numeric", "seq", "seq_len", "seq.int", "vector")

# These have methods or masks, but draw, print or read their own calls.
unwatched_functions <- c(
  "as.character", "as.data.frame", "barplot", "boxplot", "contour", "format", "hist", "I", "image",
  "summary", "table", "ts"
)

data_sized_functions <- c(
  "factor", "as.factor", "intersect", "na.exclude", "na.omit", "rle", "setdiff", "split", "union",
  "unique", "which"
)

printing_functions <- c("cat", "dput", "message", "print", "show", "str", "writeLines")

# A replay asks them again.
asking_functions <- c("getOption", "Sys.getenv")

# What each does that a replay could not, after "it".
refused_functions <- list(
  "draws random numbers on the host" = c("RNGkind", "set.seed"),
  "assigns outside itself" = c("assign", "delayedAssign", "list2env", "options", "Sys.setenv"),
  "reads an environment from outside" = c(
    "as.environment", "asNamespace", "globalenv", "parent.env", "sys.frame", "sys.frames", "topenv"
  ),
  "depends on the time or on the memory that is free" = c(
    "cuda_memory", "date", "proc.time", "Sys.Date", "Sys.sleep", "Sys.time", "system.time"
  ),
  "uses files or other programs" = c(
    "dget", "dir", "file", "file.exists", "list.files", "load", "read.csv", "read.delim",
    "read.table", "readBin", "readline", "readLines", "readRDS", "save", "saveRDS", "scan",
    "source", "system", "system2", "unlink", "write", "write.csv", "write.table", "writeBin"
  ),
  "calls compiled code, which a recording cannot see into" = c(
    ".C", ".Call", ".External", ".External2", ".Fortran"
  ),
  "calls an S4 method, which a recording cannot see into" = "standardGeneric"
)

# These may be given an environment to read, under one of these names.
environment_readers <- c("eapply", "eval", "evalq", "exists", "get", "get0", "local", "ls", "mget", "with")
environment_arguments <- c("data", "env", "envir", "name", "pos", "where")

watched_functions <- function() {
  remember("watched functions", {
    ours <- grep(
      "^cuda_(r|batch_|array|clone|co(llect|mpute)|di|eigen|lu|[ms]apply|sample|seed|svd|zeros)",
      getNamespaceExports("cudar"), value = TRUE
    )
    operators <- vapply(operations, `[[`, "", "name")
    all <- c(host_functions, ours, operators, dispatched$methods, dispatched$masks, dispatched$matrix_stats)
    setdiff(all, c(unwatched_functions, "cuda_replicate"))
  })
}

is_syntax <- function(name) {
  name %in% c(
    "{", "(", "<-", "=", "<<-", "if", "while", "repeat", "break", "next", "function",
    "return", "&&", "||", "quote", "missing", "~", "...", ""
  ) | grepl("^\\.\\.[0-9]+$", name)
}

is_known_home <- function(env) {
  name <- environmentName(env)
  name %in% c(r_packages, "cudar", "matrixStats") && isNamespace(env) && identical(env, asNamespace(name))
}

# The functions of R's own packages and of cudar are known. Any other closure is followed.
is_user_function <- function(f) {
  if (typeof(f) != "closure" || inherits(f, c("cuda_kernel", "cuda_graph", "cuda_jit"))) {
    return(FALSE)
  }
  name <- stands_in_for(f)
  if (is.null(name)) !is_known_home(environment(f)) else isS4(f) && !name %in% watched_functions()
}

# `name` is the variable's, which may be the user's own.
known_name <- function(f, name) {
  if (is.primitive(f)) {
    return(sub("^.Primitive\\(\"(.*)\"\\)$", "\\1", deparse(f)))
  }
  stands_in_for(f) %||% if (identical(environment(f)[[name]], f)) name
}

# What the function's own code calls in the place of one of R's or cudar's.
watching_function <- function(f, name, place) {
  place$is_input <- NULL
  refusal <- Find(function(action) name %in% refused_functions[[action]], names(refused_functions))
  watcher <- function(code) new_watcher(f, name, place, code)
  if (!is.null(refusal)) {
    watcher(bquote(refused_call(.(refusal), f, name, place, sys.call(), parent.frame())))
  } else if (name %in% names(overloads)) {
    watcher(bquote(overloads[[name]](f, name, place, environment(), parent.frame(), sys.call())))
  } else if (name %in% printing_functions) {
    watcher(quote(printing_call(f, sys.call(), environment(), parent.frame())))
  } else if (name %in% environment_readers) {
    watcher(quote(reading_call(f, place, sys.call(), parent.frame())))
  } else if (name %in% c(asking_functions, sizing_functions, watched_functions())) {
    role <- c("asking", "sizing", "plain")[c(name %in% asking_functions, name %in% sizing_functions, TRUE)][1]
    watcher(bquote(watched_call(f, name, .(role), place, environment(), parent.frame())))
  } else {
    f
  }
}

# It may outlive the recording, or be called from inside a verb, and is then `f`.
new_watcher <- function(f, name, place, code) {
  fields <- list(f = f, name = name, place = place, tracer = the$tracer, .in_front_of = name)
  body <- bquote(if (is_recording(tracer) && is.null(tracer$verb)) .(code) else {
    called_as_written(f, sys.call(), parent.frame())
  })
  as.function(c(alist(... = ), body), list2env(fields, parent = topenv()))
}

unwatched <- function(x) {
  is_watcher <- typeof(x) == "closure" && !is.null(environment(x)$tracer) &&
    identical(parent.env(environment(x)), topenv())
  if (is_watcher) environment(x)$f else x
}
