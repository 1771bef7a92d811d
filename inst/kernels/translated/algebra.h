// Factors of an element's small square matrices, in place. One lane does each.
#pragma once

#include "team.h"

namespace cudar::translated::algebra {

struct square {
  vector<double> cells;
  int order;
  CUDAR_INLINE double &operator()(int i, int j) const { return cells[i + j * order]; }
};

// Gives 0, or the order of the first leading minor that is not positive.
__device__ __noinline__ inline double cholesky(team self, square a) {
  return self.alone([&] {
    for (int j = 0; j < a.order; j++) {
      for (int i = 0; i < a.order; i++) {
        double rest = i <= j ? a(i, j) : 0;
#pragma unroll 1
        for (int k = 0; k < i && i <= j; k++)
          rest = fma(-a(k, i), a(k, j), rest);
        if (i == j && !(rest > 0))
          return j + 1.0;
        a(i, j) = i < j ? rest / a(i, i) : sqrt(rest);
      }
    }
    return 0.0;
  });
}

// Solves for the column of `b` that starts at `first`. `a` is read as its transpose if `is_turned`.
__device__ __noinline__ inline void substitute(square a, vector<double> b, int first, bool is_upper,
                                               bool is_turned, bool has_unit_diagonal) {
  for (int step = 0; step < a.order; step++) {
    int i = is_upper ? a.order - 1 - step : step;
    double rest = b[first + i];
#pragma unroll 1
    for (int k = is_upper ? i + 1 : 0; k < (is_upper ? a.order : i); k++)
      rest = fma(is_turned ? -a(k, i) : -a(i, k), b[first + k], rest);
    b[first + i] = has_unit_diagonal ? rest : rest / a(i, i);
  }
}

// Gives 0, or the place of the first zero on the diagonal.
__device__ __noinline__ inline double backsolve(team self, square a, vector<double> b,
                                                bool is_upper, bool is_turned) {
  return self.alone([&] {
#pragma unroll 1
    for (int i = 0; i < a.order; i++)
      if (a(i, i) == 0)
        return i + 1.0;
#pragma unroll 1
    for (int first = 0; first < b.length; first += a.order)
      substitute(a, b, first, is_upper != is_turned, is_turned, false);
    return 0.0;
  });
}

// LU with exchanges of rows, which are made in `b` too. Gives the sign of their permutation.
__device__ __noinline__ inline double factor(square a, vector<double> b) {
  double sign = 1;
  for (int j = 0; j < a.order; j++) {
    int pivot = j;
#pragma unroll 1
    for (int i = j + 1; i < a.order; i++)
      pivot = fabs(a(i, j)) > fabs(a(pivot, j)) ? i : pivot;
    sign = pivot == j ? sign : -sign;
#pragma unroll 1
    for (int k = 0; k < a.order; k++)
      exchange(a(j, k), a(pivot, k));
#pragma unroll 1
    for (int first = 0; first < b.length; first += a.order)
      exchange(b[first + j], b[first + pivot]);
    for (int i = j + 1; i < a.order && a(j, j) != 0; i++) {
      double multiple = a(i, j) /= a(j, j);
#pragma unroll 1
      for (int k = j + 1; k < a.order; k++)
        a(i, k) = fma(-multiple, a(j, k), a(i, k));
    }
  }
  return sign;
}

__device__ __noinline__ inline double determinant(team self, square a) {
  return self.alone([&] {
    double product = factor(a, {});
#pragma unroll 1
    for (int i = 0; i < a.order; i++)
      product *= a(i, i);
    return product + 0.0;
  });
}

CUDAR_INLINE double magnitude(vector<double> x, int first, int count) {
  double all = 0;
#pragma unroll 1
  for (int k = 0; k < count; k++)
    all += fabs(x[first + k]);
  return all;
}

// Gives the reciprocal of the condition number in the 1-norm, or minus the place of the first zero
// pivot. `spare` has room for a column.
__device__ __noinline__ inline double solve(team self, square a, vector<double> b,
                                            vector<double> spare) {
  auto divide = [&](vector<double> x, int first) {
    substitute(a, x, first, false, false, true), substitute(a, x, first, true, false, false);
  };
  return self.alone([&] {
    double norm = 0, inverse_norm = 0;
#pragma unroll 1
    for (int j = 0; j < a.order; j++)
      norm = fmax(norm, magnitude(a.cells, j * a.order, a.order));
    factor(a, b);
#pragma unroll 1
    for (int j = 0; j < a.order; j++)
      if (a(j, j) == 0)
        return -1.0 - j;
#pragma unroll 1
    for (int first = 0; first < b.length; first += a.order)
      divide(b, first);
    // Exchanges of rows only permute the inverse's columns.
    for (int j = 0; j < a.order; j++) {
#pragma unroll 1
      for (int i = 0; i < a.order; i++)
        spare[i] = i == j;
      divide(spare, 0);
      inverse_norm = fmax(inverse_norm, magnitude(spare, 0, a.order));
    }
    return 1 / norm / inverse_norm;
  });
}

} // namespace cudar::translated::algebra
