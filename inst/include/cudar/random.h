// R's samplers, for kernels. They take the parameters of their namesakes in R, and give NaN where
// those give NaN or NA. See ?cuda_seed.
#pragma once

#include "detail/samplers.h"

namespace cudar {

// One of the 2^64 independent streams of a seed. It lives in registers and costs nothing to make.
class rng {
public:
  __device__ rng(unsigned long long seed, unsigned long long stream) : source{seed, stream, 0} {}

  __device__ __forceinline__ unsigned long long bits() {
    has_bits = !has_bits;
    if (!has_bits)
      return spare_bits;
    two<bits64> block = source.next();
    spare_bits = block.second;
    return block.first;
  }

  // A whole number from 0 to n - 1, for n of at least 1.
  __device__ unsigned long long below(unsigned long long n) {
    bits64 x = bits();
    while (detail::is_biased(x, n))
      x = bits();
    return __umul64hi(x, n);
  }

  __device__ __forceinline__ double runif(double min = 0, double max = 1) {
    return detail::between(detail::unit<double>(bits()), min, max);
  }

  __device__ __forceinline__ double rnorm(double mean = 0, double sd = 1) {
    has_normal = !has_normal;
    if (!has_normal)
      return detail::located(spare_normal, mean, sd);
    two<double> z = detail::normals<double>(source.next());
    spare_normal = z.second;
    return detail::located(z.first, mean, sd);
  }

  __device__ double rlnorm(double meanlog = 0, double sdlog = 1) {
    return exp(rnorm(meanlog, sdlog));
  }

  __device__ double rexp(double rate = 1) {
    return detail::at_rate(detail::exponential<double>(bits()), rate);
  }

  __device__ double rlogis(double location = 0, double scale = 1) {
    return detail::logistic_of(detail::unit<double>(bits()), location, scale);
  }

  __device__ double rcauchy(double location = 0, double scale = 1) {
    return detail::cauchy_of(detail::unit<double>(bits()), location, scale);
  }

  __device__ double rweibull(double shape, double scale = 1) {
    return detail::weibull_of(detail::exponential<double>(bits()), shape, scale);
  }

  __device__ double rgeom(double prob) {
    return detail::geometric_of(detail::exponential<double>(bits()), prob);
  }

  __device__ double rgamma(double shape, double rate = 1) { return rgamma_scale(shape, 1 / rate); }

  __device__ __forceinline__ double rgamma_scale(double shape, double scale) {
    if (shape > 0 && scale > 0)
      return isinf(shape) || isinf(scale) ? detail::infinity()
                                          : detail::gamma(source, shape, scale);
    bool is_zero = (shape == 0 && !isnan(scale)) || (scale == 0 && !isnan(shape));
    return is_zero ? 0 : detail::not_a_number();
  }

  __device__ double rchisq(double df) {
    return isfinite(df) ? rgamma_scale(df / 2, 2) : detail::not_a_number();
  }

  __device__ double rchisq(double df, double ncp) {
    return df >= 0 ? rgamma_scale(df / 2 + rpois(ncp / 2), 2) : detail::not_a_number();
  }

  __device__ double rbeta(double shape1, double shape2) {
    if (!(shape1 >= 0 && shape2 >= 0))
      return detail::not_a_number();
    if (shape1 > 0 && shape2 > 0 && isfinite(shape1) && isfinite(shape2))
      return detail::beta(source, shape1, shape2);
    if (shape1 != shape2)
      return shape1 > shape2;
    return shape1 == 0 ? (double)(bits() >> 63) : 0.5;
  }

  __device__ double rbeta(double shape1, double shape2, double ncp) {
    return shape1 >= 0 ? rbeta(shape1 + rpois(ncp / 2), shape2) : detail::not_a_number();
  }

  __device__ double rt(double df, double ncp = 0) {
    if (!(df > 0))
      return detail::not_a_number();
    double z = rnorm(ncp);
    if (isinf(df))
      return z;
    detail::gamma_parts x = detail::gamma_in_parts(source, df / 2);
    return detail::times_exp(z * sqrt(df / 2 / x.factor), x.decay / df);
  }

  __device__ double rf(double df1, double df2) {
    return df1 > 0 && df2 > 0 ? detail::variance_ratio(source, df1 / 2, 0, df2 / 2)
                              : detail::not_a_number();
  }

  __device__ double rf(double df1, double df2, double ncp) {
    double extra = rpois(ncp / 2);
    return df1 > 0 && df2 > 0 && extra >= 0
               ? detail::variance_ratio(source, df1 / 2, extra, df2 / 2)
               : detail::not_a_number();
  }

  __device__ double rpois(double lambda) {
    // This takes no bits, so that an ncp of 0 gives the central distribution's draws.
    if (lambda == 0)
      return 0;
    return lambda > 0 && isfinite(lambda) ? detail::poisson(source, lambda)
                                          : detail::not_a_number();
  }

  __device__ double rbinom(double size, double prob) {
    if (!(size >= 0 && isfinite(size) && size == floor(size) && prob >= 0 && prob <= 1))
      return detail::not_a_number();
    double rarer = detail::binomial(source, size, fmin(prob, 1 - prob));
    return prob > 0.5 ? size - rarer : rarer;
  }

  __device__ double rnbinom(double size, double prob) {
    return size > 0 && prob > 0 && prob <= 1 ? rpois(rgamma_scale(size, (1 - prob) / prob))
                                             : detail::not_a_number();
  }

  __device__ double rnbinom_mu(double size, double mu) {
    if (!(size > 0 && mu >= 0))
      return detail::not_a_number();
    return rpois(isinf(size) ? mu : rgamma_scale(size, 1) / size * mu);
  }

private:
  detail::blocks source;
  bits64 spare_bits = 0;
  double spare_normal = 0;
  bool has_bits = false, has_normal = false;
};

} // namespace cudar
