// The jobs of elements.py in C, an element to a turn of an OpenMP loop.
#include <math.h>
#include <stdint.h>

// SplitMix64 (Steele, Lea and Flood, 2014).
static uint64_t next_bits(uint64_t *state) {
  uint64_t z = *state += 0x9e3779b97f4a7c15u;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
  z = (z ^ z >> 27) * 0x94d049bb133111ebu;
  return z ^ z >> 31;
}

static uint64_t stream(uint64_t element) {
  return next_bits(&element);
}

static double uniform(uint64_t *state) {
  return ((double)(next_bits(state) >> 12) + 0.5) * 0x1p-52;
}

// Marsaglia's polar method.
static void two_normals(uint64_t *state, double *out) {
  double u, v, square;
  do {
    u = 2 * uniform(state) - 1, v = 2 * uniform(state) - 1;
    square = u * u + v * v;
  } while (square >= 1);
  double scale = sqrt(-2 * log(square) / square);
  out[0] = u * scale, out[1] = v * scale;
}

void metropolis(int count, double *out, int steps) {
#pragma omp parallel for
  for (int i = 0; i < count; i++) {
    uint64_t state = stream((uint64_t)i);
    double x = 0, normals[2];
    for (int step = 0; step < steps; step++) {
      if (step % 2 == 0)
        two_normals(&state, normals);
      double proposal = x + normals[step % 2];
      x = log(uniform(&state)) < (x * x - proposal * proposal) / 2 ? proposal : x;
    }
    out[i] = x;
  }
}

void garch(int count, double *out, const double *weights, int n, const double *returns) {
#pragma omp parallel for
  for (int i = 0; i < count; i++) {
    double variance = 1, total = 0;
    for (int t = 0; t < n; t++) {
      double square = returns[t] * returns[t];
      total -= 0.5 * (log(variance) + square / variance);
      variance = 0.1 + weights[i] * square + 0.8 * variance;
    }
    out[i] = total;
  }
}

// Moves the value of this rank to its place, with none above it before it. The partitions have no
// branch on the data.
static void select_rank(double *x, int n, int rank) {
  for (int low = 0, high = n; high - low > 1;) {
    double pivot = x[rank];
    int ends[2] = {low, low};
    for (int pass = 0; pass < 2; pass++) {
      ends[pass] = ends[0];
      for (int k = ends[pass]; k < high; k++) {
        double value = x[k];
        x[k] = x[ends[pass]], x[ends[pass]] = value;
        ends[pass] += pass == 0 ? value < pivot : value == pivot;
      }
      if (rank < ends[0])
        break;
    }
    if (rank >= ends[0] && rank < ends[1])
      return;
    if (rank < ends[0])
      high = ends[0];
    else
      low = ends[1];
  }
}

// Of an even number of values.
void bootstrap_medians(int count, double *out, int n, const double *values) {
#pragma omp parallel for
  for (int i = 0; i < count; i++) {
    uint64_t state = stream((uint64_t)i);
    double resample[n], below = -HUGE_VAL;
    for (int k = 0; k < n; k++)
      resample[k] = values[(next_bits(&state) >> 32) * (uint64_t)n >> 32];
    select_rank(resample, n, n / 2);
    for (int k = 0; k < n / 2; k++)
      below = resample[k] > below ? resample[k] : below;
    out[i] = (below + resample[n / 2]) / 2;
  }
}
