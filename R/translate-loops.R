# Loops. Their paths meet as those of R/translate-control.R do, at the top and at the end.

builtin_each(c("break", "next"), role = "syntax", function(name) {
  function(code, is_wanted) {
    if (length(tr$frame$loops) == 0) {
      refuse(sprintf("`%s` is not in a loop.", name), "Use return() to leave a function.")
    }
    leave_turn(name)
    unreachable()
  }
})

leave_turn <- function(how) {
  loop <- tr$frame$loops[[1]]
  loop[[how]] <- c(loop[[how]], list(path_end()))
  emit(if (how == "next") "continue;" else "break;")
}

leave_loop_if <- function(condition) {
  if (isTRUE(condition)) {
    leave_turn("break")
    unreachable()
  }
  if (is.character(condition)) {
    emit("if (%s) {", c_bare(condition))
    leave_turn("break")
    emit("}")
  }
}

# Translates `turn(loop)` until the forms of the variables at the top of the loop have settled. It
# must fill the gap `loop$top` with the C++ loop's first line.
looped <- function(code, turn) {
  frame <- tr$frame
  before <- mget(c("variables", "returns", "loops"), frame)
  tr$nesting <- tr$nesting + 1
  on.exit({
    frame$loops <- before$loops
    tr$nesting <- tr$nesting - 1
  })
  lines <- length(tr$lines)
  assigned <- assigned_names(code)
  forms <- lapply(before$variables[intersect(assigned, names(before$variables))], form_of)
  repeat {
    list2env(before, frame)
    tr$lines <- tr$lines[seq_len(lines)]
    slots <- Map(function(form, name) slot_local(variable_key(name), form), forms, names(forms))
    write_slots(slots, before$variables)
    frame$variables[names(slots)] <- slots
    loop <- list2env(list(assigned = assigned), parent = emptyenv())
    frame$loops <- c(loop, before$loops)
    loop$top <- new_gap()
    last <- if_reached(turn(loop))
    last <- path_end(last)
    lapply(rep("}", 1 + isTRUE(loop$has_lots)), emit)
    again <- c(loop[["next"]], if (!is.null(last)) list(last))
    widened <- carried_forms(forms, again, code, assigned)
    if (identical(widened, forms)) {
      break
    }
    forms <- widened
  }
  lapply(again, function(path) fill_gap(path$gap, write_slots(slots, path$variables)))
  meet(loop[["break"]])
}

write_slots <- function(slots, variables) {
  Map(function(slot, name) write_slot(slot, variables[[name]]), slots, names(slots))
}

# A variable that the loop makes lasts beyond its turn only if something could read it then.
carried_forms <- function(forms, paths, code, assigned) {
  frame <- tr$frame
  uses <- function(name, code) sum(all.names(code) == name)
  is_seen <- function(name) name %in% frame$doubted || uses(name, frame$body) != uses(name, code)
  for (name in union(names(forms), Filter(is_seen, assigned))) {
    for (x in Filter(Negate(is.null), lapply(paths, function(path) path$variables[[name]]))) {
      forms[[name]] <- joined_form(forms[[name]], form_of(x))
    }
  }
  forms
}

builtin("for", role = "syntax", function(code, is_wanted) {
  items <- as_labels(translate(code[[3]]))
  changed <- lapply(assigned_names(code), variable_key)
  is_steady <- items$is_fixed || !is.null(items$key) && !list(items$key[1:2]) %in% changed
  items <- if (is_steady) items else stored(reshaped(items))
  clear_loop_variable(as.character(code[[2]]))
  if (is_known_as(items$length, 0)) {
    return(constant_local(NULL))
  }
  turn <- declare_variable("int", "turn")
  looped(code, function(loop) {
    leave_loop_if(term(turn >= items$length))
    start <- new_gap()
    lines <- length(tr$lines)
    on.exit(count_turns(loop, start, all_lines(tr$lines[-seq_len(lines)]), turn, items$length))
    set_variable(as.character(code[[2]]), scalar_local(items$type, items$at(turn), items$tag))
    translate(code[[4]], FALSE)
  })
})

# After a loop with no turns it is NULL. That would make a vector of a number, so it has no value
# instead, until an element turns out to read it then.
clear_loop_variable <- function(name) {
  set_variable(name, constant_local(NULL))
  if (!assumption_key("set", name) %in% tr$relaxed) {
    tr$frame$variables[[name]] <- NULL
    tr$frame$cleared <- union(tr$frame$cleared, name)
  }
}

look_for_halt <- function() {
  emit("if (--self.steps < 0 && !self.goes_on()) return;")
}

# A `body` of plain arithmetic is not worth a count at each turn. It runs in lots, by an inner loop
# that the compiler can unroll. A few such turns are not counted at all.
count_turns <- function(loop, start, body, turn, turns) {
  long_work <- "^for |\\bself\\b(?!\\.(fail|set|fill|reduce_few|count_steps)\\b)"
  is_plain <- !any(grepl(long_work, body, perl = TRUE))
  is_brief <- is_plain && is_known_up_to(turns, most_few)
  loop$has_lots <- is_plain && !is_brief && !"break;" %in% body
  step <- if (loop$has_lots) "" else sprintf(" %s++", turn)
  fill_gap(loop$top, emit("for (%s = 0;;%s) {", turn, step))
  fill_gap(start, if (loop$has_lots) {
    end <- declare_variable("int", "end of lot")
    emit("%s = %s + min(%s, turns_in_lot);", end, turn, c_bare(term(turns - turn)))
    emit("if ((self.steps -= %s - %s) < 0 && !self.goes_on()) return;", end, turn)
    emit("for (; %1$s < %2$s; %1$s++) {", turn, end)
  } else if (!is_brief) {
    look_for_halt()
  })
}

builtin_each(c("while", "repeat"), role = "syntax", function(name) {
  function(code, is_wanted) {
    looped(code, function(loop) {
      fill_gap(loop$top, emit("for (;;) {"))
      look_for_halt()
      if (name == "while") {
        goes_on <- condition_term(translate(code[[2]]))
        leave_loop_if(term(!goes_on))
      }
      translate(code[[length(code)]], FALSE)
    })
  }
})
