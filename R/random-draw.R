# From a sampler's arguments to a pending array. inst/kernels/ops/random.h makes the draws.

# `n` may be missing.
draw_extent <- function(n, dim, name = "n", as_count = count_of_draws) {
  if (missing(n) == is.null(dim)) {
    stop_argument("Give `%s` or `dim`, and not both.", name)
  }
  as_extent(dim %||% as_count(n))
}

# As stats reads it, so that rnorm(x) has a draw for each element of x.
count_of_draws <- function(n) {
  if (is.null(n) || length(n) == 1) check_count(n) else length(n)
}

# An infinite parameter gives NA, which an integer can hold.
largest_finite <- function(parameter) {
  common_type(parameter)
  replayed(finite_maximum, parameter)
}

finite_maximum <- function(x) {
  max(ifelse(is.finite(x), x, 0), 0)
}

count_type <- function(largest, most = .Machine$integer.max) {
  if (assumed(`>`, largest, most)) "double" else "integer"
}

# A count of failures that a draw passes with a chance below 2^-53.
most_failures <- function(size, prob) {
  common_type(prob)
  replayed(failure_bound, largest_finite(size), largest_finite(replayed(`/`, 1, prob)))
}

failure_bound <- function(size, trials) {
  (trials - 1) * (size + 10 * sqrt(size) + 37)
}

count_samplers <- c("rbinom", "rpois", "rgeom", "rnbinom", "rnbinom_mu")

# Whether each sampler's parameters are valid. NA means that they are not.
parameter_rules <- list(
  runif = function(min, max) is.finite(min) & is.finite(max) & min <= max,
  rnorm = function(mean, sd) !is.na(mean) & sd >= 0 & sd < Inf,
  rlnorm = function(meanlog, sdlog) !is.na(meanlog) & sdlog >= 0 & sdlog < Inf,
  rexp = function(rate) 1 / rate >= 0 & 1 / rate < Inf,
  rlogis = function(location, scale) !is.na(location) & is.finite(scale),
  rcauchy = function(location, scale) !is.na(location) & scale >= 0 & scale < Inf,
  rweibull = function(shape, scale) scale == 0 | shape > 0 & shape < Inf & scale > 0 & scale < Inf,
  rgamma = function(shape, scale) pmin(shape, scale) > 0 | sign(shape) * sign(scale) == 0,
  rbeta = function(shape1, shape2, ncp = 0) shape1 >= 0 & shape2 >= 0 & ncp >= 0 & ncp < Inf,
  rchisq = function(df, ncp) df >= 0 & if (missing(ncp)) df < Inf else ncp >= 0 & ncp < Inf,
  rt = function(df, ncp = 0) df > 0 & !is.na(ncp),
  rf = function(df1, df2, ncp = 0) df1 > 0 & df2 > 0 & ncp >= 0 & ncp < Inf,
  rbinom = function(size, prob) {
    size >= 0 & size < Inf & size == floor(size) & prob >= 0 & prob <= 1
  },
  rpois = function(lambda) lambda >= 0 & lambda < Inf,
  rgeom = function(prob) prob > 0 & prob <= 1,
  rnbinom = function(size, prob) size > 0 & prob > 0 & (size < Inf & prob < 1 | prob == 1),
  rnbinom_mu = function(size, mu) size > 0 & mu >= 0 & mu < Inf
)

# Of the parameters that are on the host. An array stands in as a value that suits any others.
are_valid <- function(sampler, parameters, n) {
  for (i in seq_along(parameters)) {
    if (is_array(parameters[[i]])) {
      parameters[[i]] <- if (sampler == "runif") c(-1, 1)[i] * .Machine$double.xmax else 1
    }
  }
  assumed(follow_rules, sampler, parameters, n)
}

follow_rules <- function(sampler, parameters, n) {
  lengths <- lengths(parameters)
  if (n > 0 && max(lengths) > 1) {
    parameters <- lapply(parameters, rep_len, min(n, recycling_period(lengths)))
  }
  n == 0 || isTRUE(all(do.call(parameter_rules[[sampler]], parameters)))
}

# Lengths such as 2 and 3 make new pairs after the longest has ended. The cap bounds the memory.
recycling_period <- function(lengths) {
  longest <- max(lengths)
  if (all(longest %% lengths == 0)) longest else max(longest, min(prod(lengths), 1e6))
}

draw <- function(sampler, extent, type, ...) {
  if (!identical(type, "double")) {
    type <- check_choice(type, c("double", "float", if (sampler %in% count_samplers) "integer"))
  }
  n <- extent$length
  common_type(...)
  parameters <- list(...)
  device <- NULL
  lacks_one <- FALSE
  for (parameter in parameters) {
    device <- device %||% if (is_array(parameter)) array_device(parameter)
    lacks_one <- lacks_one || n > 0 && length(parameter) == 0
  }
  seed <- seed_operand()
  if (lacks_one || !are_valid(sampler, parameters, n)) {
    warn("NAs produced", "cuda_na_warning")
  }
  if (lacks_one) {
    return(recycled(NA, n, type, extent$shape, device))
  }
  # The rejection methods need a double's digits, whatever the type of the result.
  working <- if (any(sampler == c("runif", "rnorm", "rlnorm", "rexp"))) type else "double"
  draws <- fused(
    paste0("random::", sampler), working, positions(n, device), seed, ...,
    as = c(NA, NA, rep(working, ...length())), length = n, shape = extent$shape
  )
  if (working == type) draws else convert(draws, type)
}

# The usual case, with no parameters to check or to apply.
draw_standard <- function(name, n, dim, type) {
  count <- if (!missing(n) && is.null(dim)) .Call(C_whole_or_null, n, 0, 2^52)
  extent <- if (is.null(count)) draw_extent(n, dim)
  type <- if (identical(type, "double")) type else check_real_type(type)
  .Call(C_draw_standard, name, count %||% extent$length, extent$shape, type)
}
