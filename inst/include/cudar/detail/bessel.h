// The modified Bessel functions of real order. The methods are Temme's ("On the numerical
// evaluation of the modified Bessel function of the third kind", 1975) and the DLMF's.
#pragma once

#include "saddle.h"

namespace cudar {
namespace detail {

// From this hypot(x, nu) on, ten terms of the uniform expansion give every digit.
constexpr double bessel_far = 50;

// exp(-x) I if `sign` is 1, and exp(x) K if it is -1, times exp(shift) (DLMF 10.41.3 and 10.41.4).
// The kth term U_k(p) / nu^k is a polynomial in p^2 over radius^k, so it suits a small order too.
__device__ __noinline__ inline double bessel_uniform(double x, double nu, double sign,
                                                     double shift) {
  constexpr int terms = 10;
  double radius = fmin(hypot(x, nu), 1.7e308), p = nu / radius;
  double coefficients[terms] = {1}, factor = 1, sum = 1;
  // Unrolled, the recurrence of DLMF 10.41.9 leaves only constants.
#pragma unroll
  for (int k = 1; k < terms; k++) {
    double polynomial = 0;
#pragma unroll
    for (int j = k; j >= 0; j--) {
      double degree = k + 2 * j;
      coefficients[j] *= (degree - 1) / 2 + 0.125 / degree;
      if (j > 0)
        coefficients[j] -= coefficients[j - 1] * ((degree - 3) / 2 + 0.625 / degree);
      polynomial = fma(polynomial, p * p, coefficients[j]);
    }
    factor *= sign / radius;
    sum = fma(factor, polynomial, sum);
  }
  double power = nu * (p / (1 + x / radius) - asinh(nu / x));
  double front = sign > 0 ? 0.5 / half_turn : 0.5 * half_turn;
  return exp(sign * power + shift + 0.5 * log(front * sum * sum / radius));
}

// K at the orders mu and mu + 1, for mu from -1/2 to 1/2.
struct bessel_pair {
  double lower, upper;
};

// The even part of 1 / gamma(1 - mu), and its odd part over mu (DLMF 5.7.1).
__device__ inline void reciprocal_gamma_parts(double mu, double &even, double &odd) {
  const double series[][2] = {
      {1.04342671169110051e-10, -7.78226343990507125e-12},
      {5.00200764446922293e-9, 1.18127457048702014e-9},
      {-2.0563384169776071e-7, -6.11609510448141582e-9},
      {-1.25049348214267066e-6, -1.13302723198169588e-6},
      {1.28050282388116186e-4, 2.01348547807882387e-5},
      {-1.16516759185906511e-3, 2.15241674114950973e-4},
      {-9.62197152787697356e-3, -7.21894324666309954e-3},
      {0.16653861138229149, 4.21977345555443367e-2},
      {-0.655878071520253881, 4.20026350340952355e-2},
      {1, -0.577215664901532861},
  };
  even = odd = 0;
#pragma unroll
  for (int k = 0; k < 10; k++) {
    even = fma(even, mu * mu, series[k][0]);
    odd = fma(odd, mu * mu, series[k][1]);
  }
}

// Temme's series, for x up to 2. His f, p and q here include the factor (x / 2)^2k / k!.
__device__ inline bessel_pair bessel_k_series(double x, double mu) {
  double even, odd;
  reciprocal_gamma_parts(mu, even, odd);
  double log_2_over_x = 0.693147180559945309417 - log(x), power = exp(mu * log_2_over_x);
  double sinh_over_mu = fabs(mu) < 1e-20 ? log_2_over_x : sinh(mu * log_2_over_x) / mu;
  double p = 0.5 * power / (even - mu * odd), q = 0.5 / (power * (even + mu * odd));
  double f = 4 * p * q * (0.5 * (power + 1 / power) * odd + sinh_over_mu * even);
  double lower = f, upper = p;
#pragma unroll 1
  for (double k = 1; k <= 12 && p + q > 1e-17 * fmin(fabs(lower), fabs(upper)); k++) {
    double step = 0.25 * x * x / (k * (k - mu) * (k + mu));
    f = (k * f + p + q) * step;
    p *= (k + mu) * step;
    q *= (k - mu) * step;
    lower += f;
    upper += p - k * f;
  }
  return {lower, 2 * upper / x};
}

// Temme's backward recurrence, for x above 2. It gives exp(x) K. Here u is a multiple of
// U(mu + 1/2 + n, 2 mu + 1, 2x) / n!, and so no step divides.
__device__ inline bessel_pair bessel_k_recurrence(double x, double mu) {
  // Beyond this cap x changes nothing, and could overflow u.
  double capped = fmin(x, 1e18), u = 1e-150, next = 0, sum = u, weight = 0;
#pragma unroll 1
  for (double n = floor(7 + 140 / x); n >= 1; n--) {
    double before = n * fma(2 * (n + capped), u, -(n + 1) * weight * next);
    weight = fma(n - 0.5, n - 0.5, -mu * mu);
    sum = fma(weight, sum, before);
    next = u, u = before;
  }
  double lower = sqrt(0.5 * half_turn) * rsqrt(x) * (u / sum);
  return {lower, lower * (1 + (mu + 0.5 - weight * (next / u)) / x)};
}

// exp(scaling * x) K, for finite x > 0 and finite nu >= 0.
__device__ __noinline__ inline double bessel_k(double x, double nu, double scaling) {
  if (nu >= bessel_far)
    return bessel_uniform(x, nu, -1, (scaling - 1) * x);
  double steps = ceil(nu - 0.5), mu = nu - steps;
  bessel_pair k;
  if (mu == 0.5) {
    k.lower = sqrt(0.5 * half_turn) * rsqrt(x);
    k.upper = k.lower + k.lower / x;
  } else {
    k = x > 2 ? bessel_k_recurrence(x, mu) : bessel_k_series(x, mu);
  }
  double two_over_x = 2 / x;
#pragma unroll 1
  for (double n = 1; n < steps; n++)
    k = {k.upper, fma((mu + n) * two_over_x, k.upper, k.lower)};
  bool is_scaled = mu == 0.5 || x > 2;
  return (steps == 0 ? k.lower : k.upper) * exp((scaling - is_scaled) * x);
}

// exp(-scaling * x) I, for finite x >= 0 and finite nu >= 0. The series is DLMF 10.25.2.
__device__ __noinline__ inline double bessel_i(double x, double nu, double scaling) {
  if (x * x + nu * nu >= bessel_far * bessel_far)
    return bessel_uniform(x, nu, 1, (1 - scaling) * x);
  double term = 1, sum = 1;
  // It takes at most 60 terms.
#pragma unroll 1
  for (double k = 1; term > 1e-17 * sum; k++) {
    term *= 0.25 * x * x / (k * (k + nu));
    sum += term;
  }
  return pow(x, nu) * (sum * exp2(-nu) * exp(-scaling * x) / tgamma(nu + 1));
}

} // namespace detail

__device__ inline double besselK(double x, double nu, bool expon_scaled = false) {
  if (!(x >= 0) || isnan(nu) || (isinf(x) && isinf(nu)))
    return detail::not_a_number();
  if (x == 0 || isinf(nu))
    return detail::infinity();
  return isinf(x) ? 0 : detail::bessel_k(x, fabs(nu), expon_scaled);
}

__device__ inline double besselI(double x, double nu, bool expon_scaled = false) {
  if (!(x >= 0 && nu > -detail::infinity()) || (isinf(x) && isinf(nu)))
    return detail::not_a_number();
  if (isinf(x) || isinf(nu))
    return isinf(x) && !expon_scaled ? x : 0;
  double i = detail::bessel_i(x, fabs(nu), expon_scaled);
  if (nu >= 0 || nu == floor(nu))
    return i;
  // DLMF 10.27.2.
  double k = x == 0 ? detail::infinity() : detail::bessel_k(x, -nu, expon_scaled ? -1 : 0);
  return i + 2 / detail::half_turn * sinpi(-nu) * k;
}

} // namespace cudar
