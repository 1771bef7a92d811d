# The rows of the elementwise table for the d, p and q functions of each family.

operations <- c(operations, local({
  one <- alist(x = )
  tails <- alist(lower.tail = TRUE, log.p = FALSE)
  normal <- alist(mean = 0, sd = 1)
  logistic <- alist(location = 0, scale = 1)
  list(
    operation("dnorm", c(one, normal, log = FALSE), "distribution", "stats::dnorm",
      x = value * (mean - x) / sd^2, mean = value * (x - mean) / sd^2,
      sd = value * (((x - mean) / sd)^2 - 1) / sd
    ),
    operation("pnorm", c(alist(q = ), normal, tails), "distribution", "stats::pnorm",
      q = dnorm(q, mean, sd), mean = -dnorm(q, mean, sd), sd = dnorm(q, mean, sd) * (mean - q) / sd
    ),
    operation("qnorm", c(alist(p = ), normal, tails), "distribution", "stats::qnorm",
      p = 1 / dnorm(value, mean, sd), mean = 1, sd = (value - mean) / sd
    ),
    operation("plogis", c(alist(q = ), logistic, tails), "distribution", "stats::plogis",
      q = value * (1 - value) / scale, location = value * (value - 1) / scale,
      scale = value * (1 - value) * (location - q) / scale^2
    ),
    operation("qlogis", c(alist(p = ), logistic, tails), "distribution", "stats::qlogis",
      p = scale / (p * (1 - p)), location = 1, scale = (value - location) / scale
    ),
    operation("dbinom", alist(x = , size = , prob = , log = FALSE), "distribution", "stats::dbinom",
      prob = value * (x / prob - (size - x) / (1 - prob))
    ),
    operation("dpois", alist(x = , lambda = , log = FALSE), "distribution", "stats::dpois",
      lambda = value * (x / lambda - 1)
    ),
    operation("dgamma", alist(x = , shape = , scale = 1, log = FALSE), "distribution",
      "stats::dgamma",
      x = value * ((shape - 1) / x - 1 / scale), shape = value * (log(x / scale) - digamma(shape)),
      scale = value * (x / scale - shape) / scale
    )
  )
}))
