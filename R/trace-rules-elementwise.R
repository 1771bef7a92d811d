# The rules of the table of elementwise operations, and of choices between elements.

# What the table's derivatives call, beyond R's functions and chained().
table_helpers <- list(
  ratio = function(x, y) chained(x, 1 / y),
  # The general power is slow, and the usual exponent is 2.
  power = function(x, y) if (!is.object(y) && !is_varying(y) && identical(y, 1)) x else x^y,
  # The density of the standard normal over its upper tail. Far out the logs would cancel, and the
  # continued fraction has converged.
  normal_hazard = function(z) {
    far <- z + 1 / (z + 2 / (z + 3 / (z + 4 / (z + 5 / z))))
    ifelse(z > 50, far, exp(dnorm(z, log = TRUE) - pnorm(z, lower.tail = FALSE, log.p = TRUE)))
  }
)

unlifted <- list2env(table_helpers)
list2env(lapply(table_helpers, in_verbs), lifted)

# A function of the adjoint `.g` and of what the derivative uses, which gives the operand's share.
share_function <- function(code) {
  names <- c(".g", setdiff(all.vars(code), "pi"))
  formals <- stats::setNames(rep(alist(x = ), length(names)), names)
  f <- as.function(c(formals, call("chained", quote(.g), code)), unlifted)
  if (is.numeric(code) && code %in% 0:1) code else list(plain = f, lifted = in_verbs(f))
}

# Each operand is recycled as the operation did, and goes to the device once.
share_of <- function(share, operands, g) {
  home <- home_of(g)
  is_fit <- function(x) {
    length(x) == 1 || length(x) == home$length && identical(home_of(x)$device, home$device)
  }
  fit <- function(x) if (is_fit(x)) with_dim(x) else spread(x, home)
  used <- lapply(unname(operands[names(formals(share$plain))[-1]]), awaited)
  given <- c(list(g), lapply(used, fit))
  # On the host it is one step of a replay, unless that would make the device wait for a number.
  has_twin <- function(x) length(g) == 1 && !is.null(.Call(C_numbers_about, x)$twin)
  if (is.null(home$device) && !any(are_tracked(given), vapply(given, has_twin, NA))) {
    return(recorded_call(share$plain, given, is_blind = TRUE))
  }
  called_on(share$lifted, given)
}

# A function has a row for each way to give its arguments.
elementwise_pull <- function(rows) {
  formals <- if (length(rows[[1]]$flags) > 0) formals(r_function(rows[[1]]$name))
  formals <- Reduce(utils::modifyList, lapply(rows, `[[`, "arguments"), as.list(formals))
  model <- as.function(c(formals, list(NULL)), baseenv())
  rows <- lapply(rows, function(row) {
    defaults <- Filter(Negate(is_blank), row$arguments)
    c(row, list(defaults = defaults, shares = lapply(row$derivatives, share_function)))
  })
  function(step, g) {
    # An operator pays no heed to names.
    values <- if (names(formals)[1] == "e1") unname(step$values) else step$values
    places <- unlist(matched_places(model, values))
    names(values)[places] <- names(places)
    takes_them <- function(row) setequal(names(c(values, row$defaults)), names(row$arguments))
    row <- Find(takes_them, rows)
    # Time series are cut to the times that they share.
    if (is.null(row) || length(g) > 0 && length(g) != max(lengths(values))) {
      stop_other_arguments()
    }
    operands <- c(values, row$defaults, list(value = step$result))
    lapply(names(values)[step$tracked], function(name) {
      share <- row$shares[[name]] %||% stop_no_slope(name)
      if (!identical(share, 0)) {
        folded(if (is.list(share)) share_of(share, operands, g) else g, length(values[[name]]))
      }
    })
  }
}

# Each that waits for another takes some of the C stack.
deepest_waiting <- 16

joins_waiting_numbers <- function(arguments) {
  bottoms <- lapply(arguments, bottom_of)
  depth <- max(vapply(bottoms, waiting_depth, 0))
  is_bare <- function(x) {
    length(x) == 1 && is.numeric(x) && is.null(attributes(without_tracked_class(x)))
  }
  depth > 0 && depth < deepest_waiting && all(vapply(arguments, is_bare, NA)) &&
    !any(vapply(bottoms, is_array, NA))
}

local({
  chaining <- operation("chained", alist(x = , y = ), "quotient", "arith::chained", x = y, y = x)
  all_rows <- c(operations, list(chaining))
  for (rows in split(all_rows, vapply(all_rows, `[[`, "", "name"))) {
    is_flat <- all(vapply(do.call(c, lapply(rows, `[[`, "derivatives")), identical, NA, 0))
    name <- rows[[1]]$name
    if (is_flat) {
      constant(name, is_blind = TRUE, prepare = if (name %in% c("==", "!=")) check_not_remembered)
    } else {
      add_rule(name,
        pull = elementwise_pull(rows), is_blind = TRUE, uses_all = if (name != "chained") always,
        may_wait = if (name %in% c("+", "-", "*", "/")) joins_waiting_numbers
      )
    }
  }
})

derivative("ifelse", alist(test = , yes = , no = ),
  test = NULL,
  yes = folded(chained(g, if (is.logical(test)) test else test != 0), length(yes)),
  no = folded(chained(g, !test), length(no)),
  .rule = list(prepare = beside_others)
)

# Those that tie have equal shares.
derivative(c("pmax", "pmin", "pmax.int", "pmin.int"), alist(... = , na.rm = FALSE),
  .first = {
    wins <- lapply(list(...), function(x) is_equal(spread(x, home_of(g)), with_dim(result)))
    share <- with_dim(g) / base::Reduce(`+`, wins)
  },
  .each = folded(chained(share, wins[[place]]), length(piece))
)

# FALSE where `x` is missing.
is_equal <- in_verbs(function(x, y) !is.na(x) & x == y)
