# The rows of the elementwise table for the d, p and q functions of each family.

# The three rows of a family, such as dnorm(), pnorm() and qnorm() for the `name` "norm".
# - `scores` are the derivatives of the log of the density at `x`.
# - `drifts` say how fast the point `x` moves with a parameter, at a fixed probability. They give
#   the derivatives of p and q. Those by a shape mostly have no closed form, and are left out.
# - `hazard` is the density over the tail on `side` 1 or -1, for a family whose logs would cancel.
# - `closed` says that all three have closed forms, and so need none of the long headers.
# - `device` names the device functions of a second way to give the parameters.
family_rows <- function(name, parameters, scores, drifts = list(), hazard = NULL, counts = FALSE,
                        closed = FALSE, device = name) {
  at <- function(code, x) do.call(substitute, list(code, list(x = x)))
  given <- sapply(names(parameters), as.name)
  density <- as.call(c(as.name(paste0("d", name)), quote(x), given))
  row <- function(kind, first, flags, derivatives) {
    area <- if (closed) "stats" else if (kind == "d") "densities" else "tails"
    arguments <- c(first, parameters, flags)
    op <- paste0(area, "::", kind, device)
    do.call(operation, c(list(paste0(kind, name), arguments, "distribution", op), derivatives))
  }
  log_density <- as.call(c(as.list(density), log = TRUE))
  side <- quote(if (lower.tail) 1 else -1)
  # How fast the probability `p`, or its log, moves with `x`.
  slope <- function(p) {
    in_logs <- hazard %||% bquote(exp(.(log_density) - .(p)))
    in_logs <- do.call(substitute, list(in_logs, list(side = side)))
    bquote(chained(.(side), if (log.p) .(in_logs) else .(density)))
  }
  of_d <- lapply(scores, function(score) bquote(if (log) .(score) else chained(value, .(score))))
  of_p <- lapply(drifts, function(drift) bquote(chained(.(slope(quote(value))), -.(drift))))
  if (counts) {
    of_p <- c(q = 0, lapply(of_p, at, quote(floor(q + 1e-7))))
    of_q <- c(p = 0, lapply(scores, function(score) 0))
  } else {
    of_p <- lapply(c(q = slope(quote(value)), of_p), at, quote(q))
    of_q <- lapply(c(p = bquote(1 / .(slope(quote(p)))), drifts), at, quote(value))
  }
  tails <- alist(lower.tail = TRUE, log.p = FALSE)
  list(
    row("d", alist(x = ), alist(log = FALSE), of_d),
    row("p", alist(q = ), tails, of_p),
    row("q", alist(p = ), tails, of_q)
  )
}

operations <- c(
  operations,
  family_rows("norm", alist(mean = 0, sd = 1),
    alist(x = (mean - x) / sd^2, mean = (x - mean) / sd^2, sd = (((x - mean) / sd)^2 - 1) / sd),
    alist(mean = 1, sd = (x - mean) / sd),
    hazard = quote(normal_hazard(side * (mean - x) / sd) / sd),
    closed = TRUE
  ),
  family_rows("lnorm", alist(meanlog = 0, sdlog = 1),
    alist(
      x = ((meanlog - log(x)) / sdlog^2 - 1) / x, meanlog = (log(x) - meanlog) / sdlog^2,
      sdlog = (((log(x) - meanlog) / sdlog)^2 - 1) / sdlog
    ),
    alist(meanlog = x, sdlog = x * (log(x) - meanlog) / sdlog),
    closed = TRUE
  ),
  family_rows("unif", alist(min = 0, max = 1),
    alist(x = 0, min = 1 / (max - min), max = 1 / (min - max)),
    alist(min = (max - x) / (max - min), max = (x - min) / (max - min)),
    closed = TRUE
  ),
  family_rows("logis", alist(location = 0, scale = 1),
    alist(
      x = tanh((location - x) / (2 * scale)) / scale,
      location = tanh((x - location) / (2 * scale)) / scale,
      scale = (tanh((x - location) / (2 * scale)) * (x - location) / scale - 1) / scale
    ),
    alist(location = 1, scale = (x - location) / scale),
    hazard = quote(plogis(side * (location - x) / scale) / scale),
    closed = TRUE
  ),
  family_rows("cauchy", alist(location = 0, scale = 1),
    alist(
      x = 2 * (location - x) / (scale^2 + (x - location)^2),
      location = 2 * (x - location) / (scale^2 + (x - location)^2),
      scale = 1 / scale - 2 * scale / (scale^2 + (x - location)^2)
    ),
    alist(location = 1, scale = (x - location) / scale),
    closed = TRUE
  ),
  family_rows("exp", alist(rate = 1),
    alist(x = -rate, rate = 1 / rate - x), alist(rate = -x / rate),
    closed = TRUE
  ),
  family_rows("weibull", alist(shape = , scale = 1),
    alist(
      x = (shape * (1 - (x / scale)^shape) - 1) / x,
      shape = 1 / shape + log(x / scale) * (1 - (x / scale)^shape),
      scale = shape * ((x / scale)^shape - 1) / scale
    ),
    alist(shape = -chained(x, log(x / scale)) / shape, scale = x / scale),
    closed = TRUE
  ),
  family_rows("gamma", alist(shape = , rate = 1),
    alist(
      x = ratio(shape - 1, x) - rate, shape = log(x * rate) - digamma(shape),
      rate = shape / rate - x
    ),
    alist(rate = -x / rate)
  ),
  family_rows("gamma", alist(shape = , scale = ),
    alist(
      x = ratio(shape - 1, x) - 1 / scale, shape = log(x / scale) - digamma(shape),
      scale = (x / scale - shape) / scale
    ),
    alist(scale = x / scale),
    device = "gamma_scale"
  ),
  family_rows("chisq", alist(df = ),
    alist(x = ratio(df / 2 - 1, x) - 0.5, df = (log(x / 2) - digamma(df / 2)) / 2)
  ),
  family_rows("beta", alist(shape1 = , shape2 = ),
    alist(
      x = ratio(shape1 - 1, x) - ratio(shape2 - 1, 1 - x),
      shape1 = log(x) + digamma(shape1 + shape2) - digamma(shape1),
      shape2 = log1p(-x) + digamma(shape1 + shape2) - digamma(shape2)
    )
  ),
  family_rows("f", alist(df1 = , df2 = ),
    alist(
      x = (df1 * df2 * (1 - x) / (df1 * x + df2) / 2 - 1) / x,
      df1 = (df2 * (1 - x) / (df1 * x + df2) - log1p(df2 / (df1 * x)) +
               digamma((df1 + df2) / 2) - digamma(df1 / 2)) / 2,
      df2 = (df1 * (x - 1) / (df1 * x + df2) - log1p(df1 * x / df2) +
               digamma((df1 + df2) / 2) - digamma(df2 / 2)) / 2
    )
  ),
  family_rows("t", alist(df = ),
    alist(
      x = -(df + 1) * x / (df + x^2),
      df = ((x^2 - 1) / (df + x^2) - log1p(x^2 / df) + digamma((df + 1) / 2) - digamma(df / 2)) / 2
    )
  ),
  family_rows("pois", alist(lambda = ), alist(lambda = ratio(x, lambda) - 1), alist(lambda = 1),
    counts = TRUE
  ),
  family_rows("binom", alist(size = , prob = ),
    alist(prob = ratio(x, prob) - ratio(size - x, 1 - prob)),
    alist(prob = (size - x) / (1 - prob)),
    counts = TRUE
  ),
  family_rows("geom", alist(prob = ),
    alist(prob = 1 / prob - ratio(x, 1 - prob)), alist(prob = -(x + 1) / prob),
    counts = TRUE, closed = TRUE
  ),
  family_rows("nbinom", alist(size = , prob = ),
    alist(
      size = digamma(x + size) - digamma(size) + log(prob),
      prob = size / prob - ratio(x, 1 - prob)
    ),
    alist(prob = -(x + size) / prob),
    counts = TRUE
  ),
  family_rows("nbinom", alist(size = , mu = ),
    alist(
      size = digamma(x + size) - digamma(size) - log1p(mu / size) + (mu - x) / (size + mu),
      mu = ratio(x, mu) - (x + size) / (size + mu)
    ),
    alist(mu = (x + size) / (size + mu)),
    counts = TRUE, device = "nbinom_mu"
  )
)
