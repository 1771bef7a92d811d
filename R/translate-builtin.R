# The table of R's functions that a translated function may call, and how one is applied.

builtins <- new.env(parent = emptyenv())

# `translate` has the arguments that are supported. It takes locals, and gives one. `role` is
# - "costly" if R should do the work once, when it is the same for all elements;
# - "sized" if its arguments may ask for a huge result;
# - "random" if it draws, or "calling" if it calls a function that may. R never runs those;
# - "syntax" if `translate` takes the call itself, and whether its value is wanted;
# - "library" if `translate` is plain R, which is translated as a user's helper is.
builtin <- function(names, translate, role = "plain") {
  for (name in names) {
    builtins[[name]] <- list(kind = "function", name = name, translate = translate, role = role)
  }
}

# The same function for each name, which `make(name)` gives.
builtin_each <- function(names, make, role = "plain") {
  lapply(names, function(name) builtin(name, make(name), role))
}

call_builtin <- function(.name, ...) {
  apply_builtin(builtins[[.name]], list(...))
}

# The name under which the table has a function: R's own, cudar's mask, or an S4 generic for it.
builtin_name <- function(f, called = NULL) {
  name <- stands_in_for(f)
  if (!is.null(name)) {
    return(if (name %in% names(builtins)) name)
  }
  if (is_library_code(f)) {
    is_it <- function(name) {
      identical(f, get0(name, topenv(), inherits = FALSE)) ||
        identical(f, get0(name, asNamespace(package_of(name)), inherits = FALSE))
    }
    Find(is_it, c(intersect(called, names(builtins)), names(builtins)))
  }
}

# Whether a function is R's own or cudar's, and so is no helper to translate.
is_library_code <- function(f) {
  home <- environment(f)
  if (is.null(home)) {
    return(TRUE)
  }
  is_rs <- isNamespace(topenv(home)) && environmentName(topenv(home)) %in% r_packages
  is_rs || identical(home, topenv()) || !is.null(home$.verb) || inherits(f, "cuda_kernel")
}

apply_builtin <- function(entry, arguments) {
  on_host <- host_call(entry, arguments)
  result <- if (!is.null(on_host)) worked_out_in_r(entry, arguments, on_host)
  if (!is.null(result)) {
    return(result)
  }
  if ("library" %in% entry$role) {
    helper <- closure_local(entry$translate, entry$name, is_library = TRUE)
    result <- apply_closure(helper, arguments)
  } else {
    matched <- matched_arguments(formals(entry$translate), arguments, entry$name, is_strict = TRUE)
    result <- within_bounds(do.call(entry$translate, matched))
  }
  if (result$kind == "vector" && is.null(result$known)) {
    result$host <- on_host
  }
  result
}

most_host_names <- 100

# The call as R would make it, if no argument depends on the element.
host_call <- function(entry, arguments) {
  is_shared <- function(x) x$kind == "empty" || !is.null(x$known) || !is.null(x$host)
  is_pure <- !startsWith(entry$name, ".") && !any(c("random", "calling") %in% entry$role)
  if (is_pure && all(vapply(arguments, is_shared, NA))) {
    code <- as.call(c(as.name(entry$name), lapply(arguments, host_code)))
    if (length(all.names(code)) <= most_host_names) code
  }
}

host_code <- function(x) {
  if (x$kind == "empty") quote(expr = ) else if (!is.null(x$known)) x$known[[1]] else x$host
}

# Constants are folded now, and shared work is done at each call. What fails in R is left to the
# device, since no element may reach it.
worked_out_in_r <- function(entry, arguments, code) {
  given <- Filter(function(x) x$kind != "empty", arguments)
  known <- lapply(given, `[[`, "known")
  if (all(lengths(known) > 0)) {
    numbers <- as.double(unlist(Filter(is.numeric, lapply(known, `[[`, 1))))
    is_small <- !"sized" %in% entry$role || !any(abs(numbers) > most_constants, na.rm = TRUE)
    result <- if (is_small) quietly(list(eval(code, topenv())))
    return(if (!is.null(result) && is_constant(result[[1]])) constant_local(result[[1]]))
  }
  if ("costly" %in% entry$role || any(vapply(given, `[[`, "", "kind") == "host")) {
    shared_result(code)
  }
}

# Lazy operands are repeated in the text, and each level of them takes some of R's stack. Neither
# may grow without bound.
within_bounds <- function(x) {
  if (x$kind != "vector" || x$is_cheap) {
    return(x)
  }
  code <- x$at(if (is_single(x)) 0 else "k")
  if (is_single(x)) {
    x$at <- function(k) code
  }
  marks <- charToRaw(code)
  depth <- max(cumsum((marks == charToRaw("(")) - (marks == charToRaw(")"))))
  if (length(marks) > 1000 || depth > 12) stored(x) else x
}
