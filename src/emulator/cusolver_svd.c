// cuSOLVER's singular value decompositions, in their economy size. LAPACK's exact one serves for
// both, and each keeps its own layout and faults.
#include "emulator/cusolver.h"

#include <math.h>

typedef struct {
  int64_t m, n;
  double *a, *s, *u, *v;
  int64_t lda, ldu, ldv;
} problem;

// `u` and `v` need strides even if they are not wanted.
#define PROBLEM(wants_u, wants_v) \
  { \
    m, n, OPERAND(a, m, n), VECTOR_OPERAND(s, n), OPERAND(u, m, (wants_u) ? n : 0), \
        OPERAND(v, n, (wants_v) ? n : 0), lda, ldu, ldv \
  }

// Gives `v` transposed.
static void decompose(problem p, bool wants_u, bool wants_v, int *info) {
  require(p.m >= p.n, "the matrix has no more columns than rows");
  require_finite(p.a, p.m, p.n, p.lda);
  int64_t size = p.m + 67 * p.n + 1;
  double *work = operand_scratch(size, sizeof(double));
  if (!call_is_valid())
    return;
  FORTRAN(dgesvd, wants_u ? "S" : "N", wants_v ? "S" : "N", INT(p.m), INT(p.n), p.a, INT(p.lda),
          p.s, p.u, INT(p.ldu), p.v, INT(p.ldv), work, INT(size), info FCONE FCONE);
  operand_destroy(p.a, p.m, p.n, p.lda);
}

static void transpose_v(problem p) {
  for (int64_t j = 0; j < p.n; j++) {
    for (int64_t i = 0; i < j; i++) {
      double above = p.v[i + j * p.ldv];
      p.v[i + j * p.ldv] = p.v[j + i * p.ldv];
      p.v[j + i * p.ldv] = above;
    }
  }
}

static void require_jobs(signed char job_u, signed char job_v) {
  require((job_u == 'S' || job_u == 'N') && (job_v == 'S' || job_v == 'N'),
          "each job is S or N, on the emulator");
}

static cusolverStatus_t gesvd_size(GESVD_PARAMETERS(const void), SOLVER_SIZES) {
  return SOLVER_ANSWER(n);
}

static cusolverStatus_t gesvd(GESVD_PARAMETERS(void), SOLVER_WORK) {
  REQUIRE_WORKSPACE(n);
  require_jobs(job_u, job_v);
  decompose((problem)PROBLEM(job_u == 'S', job_v == 'S'), job_u == 'S', job_v == 'S', info);
  return solver_end();
}

static cusolverStatus_t gesvdp_size(GESVDP_PARAMETERS(const void), SOLVER_SIZES) {
  require_spectral_order(n);
  return SOLVER_ANSWER(n);
}

// cuSOLVER shifts the values of a nearly singular matrix, and says by how much.
static cusolverStatus_t gesvdp(GESVDP_PARAMETERS(void), SOLVER_WORK, double *host_perturbation) {
  REQUIRE_WORKSPACE(n);
  require_on_host(host_perturbation);
  require(economy == 1 && n > 0, "the size is economy and not empty, on the emulator");
  bool vectors = job == CUSOLVER_EIG_MODE_VECTOR;
  problem p = PROBLEM(vectors, vectors);
  decompose(p, vectors, vectors, info);
  if (!call_is_valid())
    return solver_end();
  if (vectors)
    transpose_v(p);
  double least = compute == CUDA_R_64F ? 1e-14 : 1e-4;
  *host_perturbation = p.s[n - 1] <= least * p.s[0] ? sqrt(least) * p.s[0] : 0;
  for (int64_t i = 0; i < n; i++)
    p.s[i] += *host_perturbation;
  return solver_end();
}

void emulator_fill_svd(cusolver_table *table) {
  table->cusolverDnXgesvd_bufferSize = gesvd_size;
  table->cusolverDnXgesvd = gesvd;
  table->cusolverDnXgesvdp_bufferSize = gesvdp_size;
  table->cusolverDnXgesvdp = gesvdp;
}
