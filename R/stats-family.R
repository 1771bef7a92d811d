# Runs a family's own code on arrays. No family is known by its name, so one that a user has changed
# does what it says.

# A child of `parent` in which `code` finds our masks, wherever it would have found R's functions. A
# number that it repeats for each of the `rows` is an array too.
masked_scope <- function(code, parent, rows, device) {
  repeating <- function(name) {
    function(x, ...) {
      is_column <- is.double(x) && length(x) == 1 && is.null(attributes(x)) && ...length() == 1 &&
        is.null(...names()) && is.numeric(..1) && identical(as.double(..1), as.double(rows))
      if (is_column) recycled(x, rows, device = device) else baseenv()[[name]](x, ...)
    }
  }
  is_from_r <- function(name) {
    original <- baseenv()[[name]] %||% asNamespace("stats")[[name]]
    is.function(original) && identical(get0(name, parent), original)
  }
  names <- Filter(is_from_r, intersect(all.names(code), c("rep", "rep.int", dispatched$masks)))
  ours <- function(name) if (name %in% c("rep", "rep.int")) repeating(name) else topenv()[[name]]
  list2env(lapply(stats::setNames(nm = names), ours), parent = parent)
}

# stats keeps the logit's probabilities and slopes from vanishing beyond this.
logit_limit <- 30

# stats has these in C.
binomial_functions <- list(
  linkfun = function(mu) log(mu / (1 - mu)),
  linkinv = function(eta) {
    odds <- choose_by(eta < -logit_limit, .Machine$double.eps, exp(eta))
    odds <- choose_by(eta > logit_limit, 1 / .Machine$double.eps, odds)
    odds / (1 + odds)
  },
  mu.eta = function(eta) {
    odds <- exp(eta)
    choose_by(abs(eta) > logit_limit, .Machine$double.eps, odds / (1 + odds)^2)
  },
  dev.resids = function(y, mu, wt) {
    term <- function(seen, expected) choose_by(seen == 0, 0, seen * log(seen / expected))
    2 * wt * (term(y, mu) + term(1 - y, 1 - mu))
  }
)

is_stats_function <- function(f, model) {
  identical(f, model, ignore.environment = TRUE) &&
    identical(topenv(environment(f)), asNamespace("stats"))
}

standard_binomial <- function() {
  remember("binomial family", stats::binomial())
}

device_function <- function(f, part, rows, device) {
  if (typeof(f) != "closure" || !is.null(environment(f)$.verb)) {
    return(f)
  }
  if (part %in% names(binomial_functions) && is_stats_function(f, standard_binomial()[[part]])) {
    return(binomial_functions[[part]])
  }
  scope <- masked_scope(body(f), environment(f), rows, device)
  # Made anew, since byte code goes round masks.
  if (length(scope) == 0) f else as.function(c(formals(f), list(body(f))), scope)
}

# The family's functions. Those that give a value for each row give an array.
device_family <- function(family, rows, home) {
  by_row <- c("linkfun", "linkinv", "mu.eta", "variance", "dev.resids")
  has <- function(part) is.function(family[[part]])
  if (!is.list(family) || !all(vapply(c(by_row[-1], "aic"), has, NA))) {
    stop_argument("'family' argument seems not to be a valid family object")
  }
  adapted <- function(part) {
    f <- device_function(family[[part]] %||% function(...) TRUE, part, rows, home$device)
    if (!part %in% by_row) {
      return(f)
    }
    function(...) {
      values <- convert(flat(fit_data(f(...), home)), "double")
      if (length(values) == rows) values else recycled(values, rows)
    }
  }
  lapply(stats::setNames(nm = c(by_row, "aic", "valideta", "validmu")), adapted)
}

# A binomial family takes a factor's first level for failure.
family_response <- function(y, family) {
  is_its_code <- function(model) identical(family$initialize, model$initialize)
  if (is.factor(y) && (is_its_code(standard_binomial()) || is_its_code(stats::quasibinomial()))) {
    return(y != levels(y)[1])
  }
  y
}

# The family's `initialize` reads and sets the variables of glm.fit(), which `given` lists.
initialized <- function(given, device) {
  code <- given$family$initialize
  scope <- list2env(given, parent = masked_scope(code, asNamespace("stats"), given$nobs, device))
  reclass <- function(w) {
    warn_fit("%s", conditionMessage(w))
    invokeRestart("muffleWarning")
  }
  with_argument_errors(withCallingHandlers(eval(code, scope), simpleWarning = reclass))
  as.list(scope)
}
