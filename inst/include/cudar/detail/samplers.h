// The methods behind <cudar/random.h>. All are exact. Parameters have been checked.
#pragma once

#include "saddle.h"
#include "standard.h"

namespace cudar {
namespace detail {

struct blocks {
  bits64 seed, stream, position;
  __device__ __forceinline__ two<bits64> next() { return philox(seed, stream, position++); }
};

// Marsaglia and Tsang's test of the proposal d (1 + t)^3. Its log ratio is 3 d times the series of
// log(1 + t) from t^4 on, and a bound on that spares most draws the logs.
__device__ __forceinline__ bool gamma_accepts(double d, double t, bits64 bits) {
  double square = t * t;
  if ((1 - unit<double>(bits)) * (t < 0 ? 1 + t : 1) > 0.75 * d * square * square)
    return true;
  double root = 1 + t, rounded = root - 1;
  return root > 0 && -exponential<double>(bits) < d * (3 * (plain_log(root) - rounded) +
                                                       rounded * rounded * (1.5 - rounded));
}

// For a shape of at least 1 (Marsaglia and Tsang, 2000).
__device__ __forceinline__ double plain_gamma(blocks &source, double shape) {
  double d = shape - 1. / 3, c = rsqrt(d) * (1. / 3);
  for (;;) {
    two<double> z = normals<double>(source.next());
    two<bits64> u = source.next();
#pragma unroll 1
    for (int second = 0; second < 2; second++) {
      double t = c * pick(z, second), root = 1 + t;
      if (gamma_accepts(d, t, pick(u, second)))
        return d * (root * root * root);
    }
  }
}

// The draw is factor * exp(-decay / shape). It stays in parts because for a small shape it often
// underflows, though a ratio of two does not.
struct gamma_parts {
  double factor, decay;
};

__device__ __forceinline__ gamma_parts gamma_in_parts(blocks &source, double shape) {
  double factor = plain_gamma(source, shape < 1 ? shape + 1 : shape);
  return {factor, shape < 1 ? exponential<double>(source.next().first) : 0};
}

// x * exp(power), where the second factor alone may be out of range.
__device__ __forceinline__ double times_exp(double x, double power) {
  if (power == 0)
    return x;
  double half = exp(0.5 * power);
  return x * half * half;
}

__device__ __forceinline__ double gamma(blocks &source, double shape, double scale) {
  gamma_parts x = gamma_in_parts(source, shape);
  return shape < 1 ? x.factor * times_exp(scale, -x.decay / shape) : x.factor * scale;
}

// The power in the ratio of two draws with the shapes a and b. Each one's own may be infinite.
__device__ __forceinline__ double power_of_ratio(gamma_parts x, double a, gamma_parts y, double b) {
  double least = fmin(a, b);
  return (y.decay * (least / b) - x.decay * (least / a)) / least;
}

__device__ inline double beta(blocks &source, double a, double b) {
  gamma_parts x = gamma_in_parts(source, a), y = gamma_in_parts(source, b);
  double odds = times_exp(x.factor / y.factor, power_of_ratio(x, a, y, b));
  return odds < 1 ? odds / (1 + odds) : 1 - 1 / (1 + odds);
}

// A gamma draw of the shape a + extra over a, divided by one of the shape b over b.
__device__ inline double variance_ratio(blocks &source, double a, double extra, double b) {
  // At this shape the quotient is 1 to the last bit, as it is for an infinite one.
  a = fmin(a, 1e300), b = fmin(b, 1e300);
  gamma_parts x = gamma_in_parts(source, a + extra), y = gamma_in_parts(source, b);
  return exp(log_ratio(x.factor, a) - log_ratio(y.factor, b) + power_of_ratio(x, a + extra, y, b));
}

// Inversion by a search from 0. The probability of k is (a / k - b) times that of k - 1.
__device__ inline double search_counts(blocks &source, double of_zero, double a, double b,
                                       double most) {
  for (;;) {
    double u = unit<double>(source.next().first), mass = of_zero;
    // Rounding can leave the masses short of u, with a chance near 2^-52.
    for (double k = 0; k <= most && mass > 0; k++) {
      if (u <= mass)
        return k;
      u -= mass;
      mass *= a / (k + 1) - b;
    }
  }
}

// The hat of Hormann's transformed rejection with squeeze (1993).
struct hat {
  double centre, a, b, squeeze, height;
};

template <class LogMass>
__device__ inline double reject_counts(blocks &source, hat h, double most, LogMass log_mass) {
  // A huge centre would swallow the fraction.
  double whole = floor(h.centre), fraction = h.centre - whole;
  for (;;) {
    two<bits64> bits = source.next();
    double u = unit<double>(bits.first) - 0.5, v = unit<double>(bits.second), edge = 0.5 - fabs(u);
    double k = whole + floor((2 * h.a / edge + h.b) * u + fraction);
    if (k < 0 || k > most)
      continue;
    if ((edge >= 0.07 && v <= h.squeeze) ||
        log(v * h.height / (h.a / (edge * edge) + h.b)) <= log_mass(k))
      return k;
  }
}

__device__ inline double poisson(blocks &source, double mean) {
  if (mean < 10)
    return search_counts(source, exp(-mean), mean, 0, infinity());
  double b = 0.931 + 2.53 * sqrt(mean);
  // The published hat is up to 0.6% too low (near a mean of 14), and its squeeze as much too high
  // (near 31). These are wider by enough.
  hat h = {mean + 0.43, 0.02483 * b - 0.059, b, 0.98 * (0.9277 - 3.6224 / (b - 2)),
           1.01 * (1.1239 + 1.1328 / (b - 3.4))};
  return reject_counts(source, h, infinity(), [=](double k) { return log_poisson_term(k, mean); });
}

// For p of at most a half.
__device__ inline double binomial(blocks &source, double n, double p) {
  double odds = p / (1 - p);
  if (n * p < 10)
    return search_counts(source, exp(n * log1p(-p)), (n + 1) * odds, odds, n);
  double sd = sqrt(n * p * (1 - p)), b = 1.15 + 2.53 * sd, mode = floor((n + 1) * p);
  hat h = {n * p + 0.5, 0.0248 * b + 0.01 * p - 0.0873, b, 0.92 - 4.2 / b, (2.83 + 5.1 / b) * sd};
  return reject_counts(source, h, n, [=](double k) {
    return log_binomial_term(k, n - k, p) - log_binomial_term(mode, n - mode, p);
  });
}

// These turn a standard draw into one with R's parameters, valid or not. They spoil invalid
// parameters and not the result, so that the work is done once for all of a thread's draws.

template <class T> __device__ __forceinline__ T spoiled_unless(bool is_valid, T x) {
  return is_valid ? x : (T)not_a_number();
}

template <class T> __device__ __forceinline__ T between(T u, T min, T max) {
  bool is_valid = (min <= max) & isfinite(min) & isfinite(max);
  min = spoiled_unless(is_valid, min), max = spoiled_unless(is_valid, max);
  // Weighting the ends cannot overflow, as their difference can.
  T x = fma(max, u, min * (1 - u));
  if ((x <= min) | (x >= max))
    x = nextafter(x <= min ? min : max, x <= min ? max : min);
  return x;
}

template <class T> __device__ __forceinline__ T located(T z, T mean, T sd) {
  bool is_valid = (sd >= 0) & isfinite(sd) & !isnan(mean);
  return fma(spoiled_unless(is_valid, sd), z, spoiled_unless(is_valid, mean));
}

template <class T> __device__ __forceinline__ T at_rate(T x, T rate) {
  T scale = 1 / rate;
  return x * spoiled_unless((scale >= 0) & isfinite(scale), fabs(scale));
}

// As in R, the scale may be negative.
__device__ __forceinline__ double logistic_of(double u, double location, double scale) {
  bool is_valid = isfinite(scale) & !isnan(location);
  return fma(spoiled_unless(is_valid, scale), plain_log(u / (1 - u)),
             spoiled_unless(is_valid, location));
}

__device__ __forceinline__ double cauchy_of(double u, double location, double scale) {
  return located(-cospi(u) / sinpi(u), location, scale);
}

__device__ __forceinline__ double weibull_of(double exponential, double shape, double scale) {
  bool is_valid = (shape > 0) & isfinite(shape) & (scale > 0) & isfinite(scale);
  double x = times_exp(scale, plain_log(exponential) / shape);
  return scale == 0 ? 0 : spoiled_unless(is_valid, x);
}

__device__ __forceinline__ double geometric_of(double exponential, double prob) {
  return floor(exponential / spoiled_unless((prob > 0) & (prob <= 1), -log1p(-prob)));
}

} // namespace detail
} // namespace cudar
