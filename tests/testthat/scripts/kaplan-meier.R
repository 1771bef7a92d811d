# Kaplan and Meier's curve, and the log-rank test.
n <- 3000
arm <- rbinom(n, 1, 0.5)
death <- rweibull(n, 1.5, 10 + 2 * arm)
lost <- rexp(n, 0.05)
time <- cuda_array(round(pmin(death, lost), 2))
died <- cuda_array(death <= lost)
arm <- cuda_array(arm)

times <- sort(unique(time[died]))
at_risk <- function(time) length(time) - findInterval(times, sort(time), left.open = TRUE)
deaths <- function(time) tabulate(match(time, times), length(times))
risk <- at_risk(time)
events <- deaths(time[died])
survival <- cumprod(1 - events / risk)
share <- at_risk(time[arm == 1]) / risk
variance <- sum((events * share * (1 - share) * (risk - events) / (risk - 1))[risk > 1])
statistic <- sum(deaths(time[died & arm == 1]) - events * share)^2 / variance
list(
  approx(times, survival, c(2, 5, 10), method = "constant")$y, times[which(survival < 0.5)[1]],
  pchisq(statistic, 1, lower.tail = FALSE)
)
