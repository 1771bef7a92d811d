# Finds the user's call behind each piece of work in a profile. This runs in the middle of any C
# code that queues work, even for sprintf(), so it formats nothing until the end.

# `frame` is that of the user's call of the profiler, and `culprit` stands for that call. Profiles
# that nest number their calls together.
new_profile_state <- function(written, home, frame, outer) {
  code <- .Call(C_call_without_data, written)
  calls <- outer$calls %||%
    list2env(list(numbers = utils::hashtab(), sole = utils::hashtab(), count = 0L))
  list(code = code, culprit = code, home = home, frame = frame, calls = calls)
}

last_statement <- function(code) {
  is_block <- is.call(code) && identical(code[[1]], quote(`{`)) && length(code) > 1
  if (is_block) last_statement(code[[length(code)]]) else code
}

# Other packages count as the user, so that an author sees the calls inside their own.
is_our_frame <- function(frame) {
  home <- topenv(sys.frame(frame), NULL)
  isNamespace(home) && environmentName(home) %in% c("cudar", "base", "methods", "stats", "utils")
}

# The outermost frame of cudar's or R's own that leads to this one, and the frame that called it.
entry_frames <- function(frame) {
  parents <- sys.parents()
  if (!is_our_frame(frame)) {
    return(c(frame, parents[frame]))
  }
  repeat {
    # A call from C is its own parent. The frame before it made the .Call.
    caller <- if (parents[frame] == frame) frame - 1 else parents[frame]
    if (caller == 0 || !is_our_frame(caller)) {
      return(c(frame, caller))
    }
    frame <- caller
  }
}

# C calls this, for the call's number.
profiled_call <- function() {
  state <- the$profile
  # An interrupt has left a profile open, until R collects it.
  if (is.null(state)) {
    return(0L)
  }
  frames <- entry_frames(sys.nframe() - 1)
  call <- if (frames[1] <= state$frame) state$culprit else written_call(frames, state)
  calls <- state$calls
  utils::gethash(calls$numbers, call) %||%
    utils::sethash(calls$numbers, call, calls$count <- calls$count + 1L)
}

written_call <- function(frames, state) {
  call <- .Call(C_call_without_data, sys.call(frames[1]))
  generic <- get0(".Generic", sys.frame(frames[1]), inherits = FALSE)
  if (!is_string(generic)) {
    return(call)
  }
  call[[1]] <- as.name(generic)
  has_lost_code <- any(generic == dispatched_on_values) || endsWith(generic, "<-")
  if (has_lost_code) sole_call(call, frames[2], state) else call
}

# R hands the methods of these their arguments' values, and drops the code. So does an assignment.
dispatched_on_values <- c("all", "any", "max", "min", "prod", "range", "sum")

# The caller's code has the call still, if only one of its calls fits.
sole_call <- function(call, caller, state) {
  code <- if (caller > state$frame) {
    .Call(C_call_without_data, body(sys.function(caller)))
  } else if (identical(sys.frame(caller), state$home)) {
    state$code
  }
  key <- list(call, code)
  utils::gethash(state$calls$sole, key) %||% {
    found <- unique(fitting_calls(code, call))
    utils::sethash(state$calls$sole, key, if (length(found) == 1) found[[1]] else call)
  }
}

fitting_calls <- function(code, call) {
  if (is.call(code)) {
    inner <- lapply(Filter(is.call, as.list(code)), fitting_calls, call)
    fits <- identical(code[[1]], call[[1]]) || is_assignment_by(code, call)
    c(if (fits) list(code), unlist(inner, recursive = FALSE))
  }
}

# R runs x[i] <- v as `[<-`(`*tmp*`, i, value = v).
is_assignment_by <- function(code, call) {
  assigns <- is.name(code[[1]]) && any(as.character(code[[1]]) == c("<-", "<<-", "="))
  target <- if (assigns && length(code) == 3 && is.call(code[[2]])) as.list(code[[2]])
  is.name(target[[1]]) && paste0(target[[1]], "<-") == as.character(call[[1]]) &&
    identical(unname(target[-(1:2)]), unname(as.list(call)[-c(1, 2, length(call))]))
}

longest_call <- 80

call_text <- function(call) {
  lines <- trimws(deparse(call, longest_call, nlines = 8))
  text <- gsub("`(<[^`]+>)`", "\\1", paste(lines, collapse = " "))
  shortened(text, longest_call)
}

shortened <- function(text, width) {
  ifelse(nchar(text, "width") > width, paste0(strtrim(text, width - 3), "..."), text)
}

call_texts <- function(calls, numbers) {
  texts <- character(calls$count)
  is_wanted <- seq_along(texts) %in% numbers
  utils::maphash(calls$numbers, function(call, number) {
    if (is_wanted[number]) texts[number] <<- call_text(call)
  })
  texts[numbers]
}
