// R's d, p and q functions on elements.
#pragma once

#include "../elements.h"

#include <cudar/stats.h>

namespace cudar::stats {

// A result is NA if an argument is, and otherwise any NaN in it is a plain one.
CUDAR_INLINE double with_na(double result, double x, double a, double b = 0) {
  if (!is_missing(result))
    return result;
  return is_na(x) || is_na(a) || is_na(b) ? na_double() : not_a_number();
}

// The flags are in the function's name, so that each kernel has only the branch that it needs.
template <bool Log> CUDAR_INLINE double dnorm(double x, double mean, double sd) {
  return with_na(cudar::dnorm(x, mean, sd, Log), x, mean, sd);
}

template <bool Log> CUDAR_INLINE double dbinom(double x, double size, double prob) {
  return with_na(cudar::dbinom(x, size, prob, Log), x, size, prob);
}

template <bool Log> CUDAR_INLINE double dpois(double x, double lambda) {
  return with_na(cudar::dpois(x, lambda, Log), x, lambda);
}

template <bool Log> CUDAR_INLINE double dgamma(double x, double shape, double scale) {
  return with_na(detail::from_log(detail::log_gamma_density(x, shape, scale), Log), x, shape,
                 scale);
}

#define CUDAR_TAIL_FUNCTION(name) \
  template <bool LowerTail, bool LogP> \
  CUDAR_INLINE double name(double x, double location, double scale) { \
    return with_na(cudar::name(x, location, scale, LowerTail, LogP), x, location, scale); \
  }
CUDAR_TAIL_FUNCTION(pnorm)
CUDAR_TAIL_FUNCTION(qnorm)
CUDAR_TAIL_FUNCTION(plogis)
CUDAR_TAIL_FUNCTION(qlogis)

} // namespace cudar::stats
