# What cuda_explain() says of a function of cuda_jit().

# With arguments, it is called first. Otherwise the recording is the one that was used last.
explained_jit <- function(f, ...) {
  if (...length() > 0) {
    f(...)
  }
  state <- environment(f)$.state
  recordings <- recordings_of(state)
  latest <- by_latest_use(recordings)[1][[1]]
  refusal <- if (is.null(latest)) state$excuse else attr(latest, "refusal")
  if (!is.null(refusal)) {
    return(paste0("Not replayed: it ", refusal_text(refusal), "."))
  }
  if (is.null(latest)) {
    return("No recording yet. Call the function.")
  }
  about <- .Call(C_replay_explain, latest)
  steps <- about$operations
  is_work <- vapply(steps, function(step) step$kind %in% c("kernel", "routine"), NA)
  graphs <- length(unique(vapply(steps[is_work], `[[`, 0L, "level")))
  bytes <- lapply(about$bytes, format_bytes)
  c(
    section(
      sprintf("Kernels: %d, in %d graph%s", sum(is_work), graphs, if (graphs == 1) "" else "s"),
      unlist(lapply(steps, work_line))
    ),
    section("Memory:", c(
      sprintf("%s in one arena, for %s of temporaries", bytes$arena, bytes$temporaries),
      sprintf("%s of constants, and %s of results", bytes$constants, bytes$results)
    )),
    section("Guards:", c(input_lines(steps), unique(unlist(lapply(steps, guard_line)))))
  )
}

section <- function(title, lines) {
  c(title, if (length(lines) > 0) paste0("  ", lines))
}

work_line <- function(step) {
  if (step$kind == "step" && step$is_ordered && !is.null(step$site)) {
    return(sprintf("(R runs %s)", code_line(step$site$code)))
  }
  if (!step$kind %in% c("kernel", "routine")) {
    return(NULL)
  }
  if (step$elements == 0) {
    return(step$name)
  }
  devices <- c(vapply(operations, `[[`, "", "device"), "arith::square", "logic::choose")
  names <- c(vapply(operations, `[[`, "", "name"), "^", "ifelse")
  functions <- sub("<.*", "", step$functions)
  known <- names[base::match(functions, devices, incomparables = "same")]
  shown <- unique(c(known[!is.na(known)], if (any(startsWith(functions, "random::"))) "draws"))
  count <- sum(functions == "bundled") + 1
  name <- sub("^stores$", "store", gsub("bundle<|>(?=>)", "", step$name, perl = TRUE))
  sprintf(
    "%s of %s%.0f elements%s", name,
    if (count > 1) paste(count, "x ") else "", step$elements,
    if (length(shown) > 0) paste0(": ", paste(shown, collapse = " ")) else ""
  )
}

input_lines <- function(steps) {
  unique(unlist(lapply(Filter(function(step) step$kind == "step", steps), function(step) {
    is_input <- isTRUE(step$site$is_input) || identical(step$detail[[1]], quote(.given))
    if (is_input) pattern_lines(step$detail[[3]], step$site$code)
  })))
}

pattern_lines <- function(pattern, code) {
  kind <- names(pattern_kinds)[pattern$kind + 1]
  model <- pattern$model
  detail <- pattern$detail
  if (kind == "list") {
    sites <- element_sites(.Call(C_with_model, detail, model), list(code = code, is_input = TRUE))
    return(unlist(Map(pattern_lines, detail, lapply(sites, `[[`, "code"))))
  }
  extents <- if (!is.null(detail)) attr(model, "dim") %||% detail[[2]]
  extents <- paste(sprintf("%.0f", as.double(extents)), collapse = " x ")
  what <- switch(kind,
    array = sprintf("%s array of %s", with_article(names(element_sizes)[detail[[1]] + 1]), extents),
    numbers = sprintf("%s vector of %s", with_article(typeof(detail[[1]])), extents),
    closure = if (is.function(model)) "a function with the same code" else "the same family",
    if (identical(model, absent)) "missing" else if (!is.function(model)) describe(model)
  )
  if (!is.null(what)) paste(code_line(code), "is", what)
}

guard_line <- function(step) {
  is_assumption <- step$kind == "step" && !step$is_ordered && !isTRUE(step$site$is_input) &&
    identical(step$detail[[3]]$kind, pattern_kinds[["exact"]])
  if (step$kind == "guard" && step$level == 0) {
    paste(code_line(step$site$code), "is", describe(step$detail))
  } else if (step$kind == "guard" || is_assumption) {
    paste(code_line(step$site$code), "passes its checks")
  }
}
