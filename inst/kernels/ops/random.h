// Draw i of a seed. The cheap distributions give draws 2k and 2k + 1 the first two of stream k, so
// that neighbours share one block of bits. The others give draw i the whole of stream i.
#pragma once

#include "../elements.h"

#include <cudar/random.h>

namespace cudar::random {

CUDAR_INLINE two<bits64> shared_block(index_t i, bits64 seed) {
  return philox(seed, (bits64)i >> 1, 0);
}

template <class T> CUDAR_INLINE T uniform(index_t i, bits64 seed) {
  return detail::unit<T>(detail::pick(shared_block(i, seed), i & 1));
}

template <class T> CUDAR_INLINE T exponential(index_t i, bits64 seed) {
  return detail::exponential<T>(detail::pick(shared_block(i, seed), i & 1));
}

template <class T> CUDAR_INLINE T normal(index_t i, bits64 seed) {
  return detail::pick(detail::normals<T>(shared_block(i, seed)), i & 1);
}

template <class T> CUDAR_INLINE T runif(index_t i, bits64 seed, T min, T max) {
  return detail::between(uniform<T>(i, seed), min, max);
}

template <class T> CUDAR_INLINE T rnorm(index_t i, bits64 seed, T mean, T sd) {
  return detail::located(normal<T>(i, seed), mean, sd);
}

template <class T> CUDAR_INLINE T rlnorm(index_t i, bits64 seed, T meanlog, T sdlog) {
  return exp(rnorm(i, seed, meanlog, sdlog));
}

template <class T> CUDAR_INLINE T rexp(index_t i, bits64 seed, T rate) {
  return detail::at_rate(exponential<T>(i, seed), rate);
}

CUDAR_INLINE double rlogis(index_t i, bits64 seed, double location, double scale) {
  return detail::logistic_of(uniform<double>(i, seed), location, scale);
}

CUDAR_INLINE double rcauchy(index_t i, bits64 seed, double location, double scale) {
  return detail::cauchy_of(uniform<double>(i, seed), location, scale);
}

CUDAR_INLINE double rweibull(index_t i, bits64 seed, double shape, double scale) {
  return detail::weibull_of(exponential<double>(i, seed), shape, scale);
}

CUDAR_INLINE double rgeom(index_t i, bits64 seed, double prob) {
  double x = detail::geometric_of(exponential<double>(i, seed), prob);
  return is_missing(x) ? na_double() : x;
}

// The elements of a weighted sample without replacement come in the order of these keys, as the
// winners of a race in which each one's time is exponential (Efraimidis and Spirakis, 2006).
CUDAR_INLINE double race_time(index_t i, bits64 seed, double weight) {
  return detail::plain_log(exponential<double>(i, seed)) - log(weight);
}

// Inlined, so that a thread sets up once for all its draws.
CUDAR_INLINE double rgamma(index_t i, bits64 seed, double shape, double scale) {
  return rng(seed, i).rgamma_scale(shape, scale);
}

// Copies of these would take seconds to compile. An invalid parameter gives NaN, even if it is NA,
// but for a count it gives NA.
#define CUDAR_SAMPLER(name, invalid) \
  template <class... P> __device__ __noinline__ double name(index_t i, bits64 seed, P... given) { \
    double x = rng(seed, i).name(given...); \
    return is_missing(x) ? invalid : x; \
  }
CUDAR_SAMPLER(rbeta, not_a_number())
CUDAR_SAMPLER(rchisq, not_a_number())
CUDAR_SAMPLER(rt, not_a_number())
CUDAR_SAMPLER(rf, not_a_number())
CUDAR_SAMPLER(rbinom, na_double())
CUDAR_SAMPLER(rpois, na_double())
CUDAR_SAMPLER(rnbinom, na_double())
CUDAR_SAMPLER(rnbinom_mu, not_a_number())

} // namespace cudar::random
