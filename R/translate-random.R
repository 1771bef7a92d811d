# Draws. Element i has stream i of the call's seed. A call whose size is written as 1 draws from
# that stream, if its sampler is short. Any other takes one seed from it, and its draws are then
# those of an array with that seed. **Which bits make which draw must never change.**

short_samplers <- c("runif", "rnorm", "rlnorm", "rexp", "rlogis", "rcauchy", "rweibull")
whole_samplers <- c("rbinom", "rpois", "rgeom", "rnbinom")

# The parameters of each way to call a sampler, in the order of its device function.
sampler_ways <- function(name) {
  formals <- formals(r_function(name))[-1]
  central_and_not <- unique(list(setdiff(names(formals), "ncp"), names(formals)))
  ways <- switch(name,
    rgamma = list(rgamma = c("shape", "rate"), rgamma = c("shape", "scale")),
    rnbinom = list(rnbinom = c("size", "prob"), rnbinom_mu = c("size", "mu")),
    stats::setNames(central_and_not, rep(name, length(central_and_not)))
  )
  lapply(ways, function(way) formals[way])
}

next_seed <- function() {
  copied("rng.bits()", "bits64")
}

is_written_as_one <- function(formals, name) {
  given <- as.list(quietly(match.call(as.function(c(formals, list(NULL))), tr$call)))
  is.numeric(given[[name]]) && identical(given[[name]] + 0, 1)
}

drawn_local <- function(name, arguments) {
  formals <- formals(r_function(name))
  arguments <- matched_arguments(formals, arguments, name)
  given <- setdiff(names(arguments), "n")
  suits <- function(way) {
    all(given %in% names(way)) && all(needed_formals(way) %in% given)
  }
  ways <- Filter(suits, sampler_ways(name))
  if (length(ways) == 0 || is.null(arguments[["n"]])) {
    refuse_arguments(name, formals, given)
  }
  n <- as_numbers(arguments[["n"]])
  way <- ways[[1]]
  count <- draw_count_term(n)
  parameters <- lapply(names(way), function(name) {
    as_numbers(arguments[[name]] %||% constant_local(way[[name]]))
  })
  if (identical(names(way), c("shape", "rate"))) {
    parameters[[2]] <- call_builtin("/", constant_local(1), parameters[[2]])
  }
  elements <- recycled_operands(parameters, "double", count)
  values <- function(k) {
    Map(function(at, x) term(if (x$length == 0) "na_double()" else at(k)), elements, parameters)
  }
  if (name %in% short_samplers && is_written_as_one(formals, "n")) {
    draw <- do.call(c_call, c(paste0("rng.", name), values(0)))
    return(scalar_local("double", copied(draw, "double")))
  }
  draws <- new_local("double", count, keyed_draws(names(ways)[1], values))
  if (names(ways)[1] %in% whole_samplers) as_counts(reused(draws)) else draws
}

# A vector stands for its length.
draw_count_term <- function(n) {
  as_count <- function() term_local(count_term(n, stats::runif(-1)))
  count <- branched(term(n$length == 1), as_count(), term_local(n$length))
  known_number(count) %||% held(count$at(0))
}

keyed_draws <- function(device, values) {
  if (device %in% c("rnorm", "rlnorm")) {
    normals <- declare_variable("draws::normals", "normals")
    emit("%s.start(rng.bits());", normals)
    normal <- function(k) do.call(c_call, c(normals, k, values(k)))
    return(if (device == "rnorm") normal else function(k) c_call("exp", normal(k)))
  }
  seed <- next_seed()
  function(k) do.call(c_call, c(paste0("random::", device), k, seed, values(k)))
}

# As in R, counts are doubles if any is too large for an integer.
as_counts <- function(x) {
  fits <- sprintf("!(%s.greatest > 2147483647.0)", reduction("extremes", x$length, x$at))
  if (assumes(fits, "fits")) {
    new_local("integer", x$length, elements_as(x, "integer"), is_cheap = TRUE)
  } else {
    replace(reshaped(x), "tag", copied(term(if (fits) 2 else 3)))
  }
}

builtin_each(masked_samplers, role = "random", function(name) {
  function(...) drawn_local(name, list(...))
})

sampled_subscripts <- function(n, size, replace, prob) {
  count <- if (is_given(size)) count_term(size, sample.int(1, -1)) else n
  replaces <- flag_term(replace)
  fail_like(term(n == 0 & count > 0), sample.int(0, 1))
  fail_like(term(!replaces & count > n), sample.int(1, 2))
  sizes <- list(term_local(n), term_local(count))
  if (is_given(prob)) {
    replace <- term_local(replaces, "logical")
    return(call_builtin(".weighted_sample", sizes[[1]], sizes[[2]], replace, prob))
  }
  drawn <- if (is_written_as_one(formals(sample), "size")) {
    scalar_local("integer", copied(sprintf("(int)rng.below(%s) + 1", c_bare(n))))
  } else {
    distinct <- function() call_builtin(".distinct_sample", sizes[[1]], sizes[[2]])
    branched(replaces, with_replacement(n, count), distinct())
  }
  c(drawn, list(span = list(1, n)))
}

with_replacement <- function(n, count) {
  seed <- next_seed()
  position <- function(k) c_cast("int", c_call("sample::with_replacement", k, seed, n))
  new_local("integer", count, function(k) term(position(k) + 1))
}

builtin("sample.int", role = "random", function(n, size = NULL, replace = NULL, prob = NULL) {
  sampled_subscripts(count_term(n, sample.int(-1)), size, replace, prob)
})

# One number of at least 1 stands for the range up to it.
builtin("sample", role = "random", function(x, size = NULL, replace = NULL, prob = NULL) {
  x <- as_items(x)
  are_numbers <- is.null(x$levels) && x$type %in% c("integer", "double")
  is_range <- if (are_numbers && !assumes(term(x$length != 1), "population")) {
    first <- known_number(x) %||% term(if (x$length == 1) elements_as(x, "double")(0) else 0)
    term(x$tag >= 2 & first >= 1)
  }
  from_elements <- function() {
    picked_local(x, positions_of(sampled_subscripts(x$length, size, replace, prob), x$length))
  }
  from_range <- function() sampled_subscripts(count_term(x, sample.int(-1)), size, replace, prob)
  if (is_single(x) && is.character(is_range) && assumes(is_range, "range")) {
    return(from_range())
  }
  branched(is_range %||% FALSE, from_range(), from_elements())
})
