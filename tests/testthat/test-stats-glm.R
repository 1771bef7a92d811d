withr::local_seed(15)

x <- design_matrix(50, 3)
eta <- drop(x %*% c(0.5, 0.3, -0.2))
data <- list(
  x = x, hit = stats::setNames(rbinom(50, 1, plogis(eta)) + 0, 1:50), count = rpois(50, exp(eta)),
  size = rgamma(50, 20, 20) * exp(1 + eta / 3), w = rep(c(0, 1, 2, 3, 1), 10), shift = runif(50) / 4
)

test_that("one number serves as the offset of every row", {
  x <- cbind(1, mtcars$wt)
  fit <- function(x) coef(glm.fit(x, mtcars$mpg, offset = 1))
  expect_equal(fit(cuda_array(x)), fit(x))
})

test_that("a logistic fit has all of stats' parts, for each form of response", {
  data$both <- cbind(data$count, rpois(50, 1))
  expect_fits(
    data,
    glm.fit(x, hit, family = binomial()), glm.fit(unname(x), hit > 0, family = binomial()),
    glm.fit(x, hit, w, offset = shift, family = binomial()), glm.fit(x, both, family = binomial()),
    glm.fit(x, hit / 2, family = binomial()), glm.fit(x, hit / 2, family = quasibinomial()),
    glm.fit(x, 2 * hit, family = binomial()), glm.fit(x, x[, 2] > 0, family = binomial())[10:20]
  )
  answer <- factor(c("no", "yes", "maybe")[1 + data$count %% 3])
  expect_fits(data, glm.fit(x, answer, w, family = binomial()))
  for (one in c("x", "hit", "w", "shift")) {
    expect_fits(data, glm.fit(x, hit, w, offset = shift, family = binomial()), arrays = one)
  }
})

test_that("starts, controls, aliases and empty models are as in stats", {
  logit <- binomial()
  expect_fits(
    data,
    glm.fit(x, hit, start = c(0, 0, 0), family = logit, control = list(trace = TRUE)),
    glm.fit(x, hit, etastart = shift, family = logit, control = list(epsilon = 1e-3)),
    glm.fit(x, hit, mustart = shift, family = logit, control = list(maxit = 2)),
    glm.fit(x[, -1], hit, family = logit, intercept = FALSE),
    glm.fit(cbind(a = 1, x), hit, w, family = logit),
    glm.fit(cbind(a = 1, x), hit, family = logit, singular.ok = FALSE),
    glm.fit(x[, 0], hit, offset = shift, family = logit)
  )
})

test_that("a sound design needs no Householder, and its summary no long download", {
  x <- cuda_array(data$x)
  expect_false(uses_householder(fit <- glm.fit(x, data$hit, family = binomial())))
  long <- c("residuals", "fitted.values", "effects", "linear.predictors", "weights", "y")
  expect_true(all(vapply(c(fit[long], fit$qr["qr"]), is_array, NA)))
  expect_identical(notices(found <- summary.glm(fit)), character())
  expected <- summary.glm(glm.fit(data$x, data$hit, family = binomial()))
  expect_equal(cuda_collect(found), expected)
  expect_as_base(without_download(chol2inv(fit$qr$qr[1:3, 1:3])), unname(expected$cov.unscaled))
  narrow <- glm.fit(cuda_array(x, "float"), data$hit, family = binomial())
  expect_identical(cuda_type(narrow$fitted.values), "float")
  expect_equal(narrow$coefficients, fit$coefficients)
})

test_that("a fit holds at most two more matrices of its design's size", {
  local_emulator()
  x <- normal_matrix(4000, 70)
  for (last in 70:69) {
    design <- cuda_array(x[, c(1:69, last)])
    limit <- list(cudar.memory_limit = used_bytes() + 2.9 * array_bytes(design))
    rank <- withr::with_options(limit, glm.fit(design, rep(0:1, 2000), family = binomial())$rank)
    expect_identical(rank, last)
  }
})

test_that("glm() fits on the device, and its methods give stats' answers", {
  frame <- data.frame(hit = unname(data$hit), a = x[, 2], g = gl(2, 25), shift = data$shift)
  answers <- function(hit) {
    frame$hit <- hit
    fit <- glm(hit ~ a + g + offset(shift), binomial, frame, method = glm.fit)
    expect_identical(is_array(fit$fitted.values), is_array(hit))
    cuda_collect(list(
      coef(summary(fit)), utils::capture.output(print(fit), print(summary(fit))), logLik(fit),
      anova(fit, test = "Chisq"), predict(fit, type = "response", se.fit = TRUE), vcov(fit),
      predict(fit, frame[1:3, ]), confint.default(fit), hatvalues(fit), residuals(fit),
      residuals(fit, "pearson"), cooks.distance(fit), effects(fit)[1:5], drop1(fit)
    ))
  }
  expect_equal(answers(cuda_array(frame$hit)), answers(frame$hit))
  frame$a <- cuda_array(frame$a)
  expect_true(is_array(glm(hit ~ a, binomial, frame, method = glm.fit)$fitted.values))
})

test_that("glm.fit() refuses what stats does, and classes its warnings", {
  x <- cuda_array(x)
  y <- data$hit
  expect_refused(glm.fit(x, y, family = list()), "family")
  expect_refused(glm.fit(x, y, start = 1), "start")
  expect_refused(glm.fit(x, y, 1:3), "weights")
  expect_refused(glm.fit(x, y, replace(y, 1, NA)), "weights")
  expect_refused(glm.fit(x, y, control = list(maxit = 0)), "iterations")
  expect_refused(glm.fit(x, -y, family = binomial()), "y values")
  expect_refused(glm.fit(replace(x, 3, NA), y, family = binomial()), "'x'")
  expect_warning(glm.fit(x, y / 2, family = binomial()), class = "cuda_fit_warning")
  expect_warning(
    expect_refused(glm.fit(x, y, 0 * y, family = binomial())), "informative",
    class = "cuda_fit_warning"
  )
})
