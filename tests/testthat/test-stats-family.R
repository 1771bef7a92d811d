withr::local_seed(16)

x <- design_matrix(50, 3)
eta <- drop(x %*% c(0.5, 0.3, -0.2))
data <- list(
  x = x, hit = rbinom(50, 1, plogis(eta)) + 0, count = rpois(50, exp(1 + eta)) + 0,
  size = rgamma(50, 20, 20) * exp(1 + eta / 3)
)

test_that("the standard families and links give stats' fits", {
  for (link in c("probit", "cauchit", "cloglog")) {
    expect_fits(data, glm.fit(x, hit, family = binomial(link)))
  }
  expect_fits(
    data,
    glm.fit(x, size), glm.fit(x[1:2, ], size[1:2])[c("coefficients", "R", "qr", "effects")],
    glm.fit(x, count, family = poisson()), glm.fit(x, count, family = quasipoisson("sqrt")),
    glm.fit(x, size, family = Gamma()), glm.fit(x, size, family = inverse.gaussian()),
    glm.fit(x, size, family = quasi(power(1 / 3), "mu^2"))
  )
})

test_that("steps are halved as in stats", {
  line <- list(x = cbind(1, 0:7), y = c(0, 0, 0, 1, 0, 4, 9, 20))
  linear <- poisson("identity")
  bounded <- replace(gaussian(), "validmu", list(function(mu) all(mu > 0)))
  traced <- list(trace = TRUE, maxit = 6)
  expect_fits(
    line,
    glm.fit(x, y, start = c(1, 1), family = linear, control = traced)[-(2:9)],
    glm.fit(x, y + 1, start = c(1, 1), family = bounded, control = traced),
    glm.fit(x, y + 1, start = c(1e-9, 1), family = bounded, control = traced),
    glm.fit(x, y + 1, family = bounded), glm.fit(x, y, start = c(-1, 0), family = bounded)
  )
  halved <- outcome_of(glm.fit(line$x, line$y + 1, start = c(1, 1), family = bounded))
  expect_true("step size truncated: out of bounds" %in% halved$warnings)
})

test_that("a family that was changed does what it says", {
  changed <- function(...) utils::modifyList(binomial(), list(...))
  # A variable with the name of a mask, and a function with the name of one of R's.
  scale <- 2
  pmax <- function(x, least) x + least
  families <- list(
    changed(linkinv = pnorm, mu.eta = dnorm, linkfun = qnorm),
    changed(variance = function(mu) pmax(mu, 1) * scale), changed(variance = function(mu) 0 * mu),
    changed(mu.eta = function(eta) NA * eta),
    changed(initialize = quote(mustart <- 0.5 * (n <- rep(1, nobs))))
  )
  for (family in families) {
    expect_fits(data, glm.fit(x, hit, family = family))
  }
  opaque <- changed(linkinv = function(eta) binomial()$linkinv(eta / 2))
  said <- notices(fit <- glm.fit(cuda_array(x), data$hit, family = opaque))
  expect_match(said, "downloads")
  expect_equal(fit$coefficients, glm.fit(x, data$hit, family = opaque)$coefficients)
})

test_that("the logit's functions have stats' values at its limits", {
  eta <- c(-800, -30.5, -30, -1, 0, 30, 30.5, 800)
  for (part in c("linkinv", "mu.eta")) {
    expect_close(binomial_functions[[part]](cuda_array(eta))[], binomial()[[part]](eta), 1e-14)
  }
})
