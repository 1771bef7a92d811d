// cudar's arrays for the C and C++ code of other packages. It needs no CUDA header.
//
// Put cudar under LinkingTo and Imports, and reach everything through cudar(). Call these functions
// from R's thread. Each may run R's collector, and raises a cuda_error by a long jump, so C++ code
// must have no destructor pending. vignette("packages", "cudar") has an example.
#ifndef CUDAR_H
#define CUDAR_H

#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <stdint.h>

// The table only grows, so a package works with this version of cudar and with every later one.
#define CUDAR_VERSION 1

// The device number of the emulator, whose addresses are the host's own.
#define CUDAR_EMULATOR (-1)

#ifdef __cplusplus
extern "C" {
#endif

// What CUstream and cudaStream_t point to.
struct CUstream_st;
// From dlpack.h, version 1.
struct DLManagedTensorVersioned;

// An integer or a logical is an int, with NA_INTEGER for NA. A complex is two doubles.
typedef enum {
  CUDAR_DOUBLE,
  CUDAR_FLOAT,
  CUDAR_INTEGER,
  CUDAR_LOGICAL,
  CUDAR_RAW,
  CUDAR_COMPLEX,
  CUDAR_INT64,
  CUDAR_UINT32,
  CUDAR_UINT64
} cudar_type;

typedef enum {
  CUDAR_DRIVER,
  CUDAR_RUNTIME,
  CUDAR_NVRTC,
  CUDAR_CURAND,
  CUDAR_CUBLAS,
  CUDAR_CUSOLVER,
  CUDAR_CUSPARSE,
  CUDAR_CUFFT
} cudar_library;

// It holds until R code runs again. The elements are in R's order, column by column.
typedef struct {
  void *address;
  cudar_type type;
  int64_t length;
  // A plain vector has rank 0, and no `dim`.
  int rank;
  const int *dim;
  // A GPU's number, or CUDAR_EMULATOR.
  int device;
  // Queue your work here, and do not wait for it.
  struct CUstream_st *stream;
} cudar_array;

typedef struct {
  int version;

  int (*is_array)(SEXP x);
  // Both make the context of the array's device current. A write changes `x` in place, as a
  // kernel's does, and no array that was computed from it.
  cudar_array (*for_reading)(SEXP x);
  cudar_array (*for_writing)(SEXP x);
  // Zeros, on the device of the array `near`, or with R_NilValue on the current one. One extent
  // makes a plain vector.
  SEXP (*new_array)(cudar_type type, int rank, const int64_t *dim, SEXP near);

  // The current device and its current stream. Both make its context current.
  int (*device)(void);
  struct CUstream_st *(*stream)(void);
  // Raises the condition of this status, unless it is success. `routine` may be NULL.
  void (*check)(cudar_library library, int status, const char *routine);

  // A copy on the device, or for a cuda_view() the array's own memory. Its elements are ready. Its
  // deleter may be called from any thread.
  struct DLManagedTensorVersioned *(*to_dlpack)(SEXP x);
  // Copies on the tensor's GPU, after the work on the current stream there, or from the host to the
  // current device. It calls the deleter, even if it raises.
  SEXP (*from_dlpack)(struct DLManagedTensorVersioned *tensor);
} cudar_table;

// Loads cudar if need be. Raises if it is older than this header.
static inline const cudar_table *cudar(void) {
  typedef const cudar_table *(*finder)(int version);
  static const cudar_table *table;
  if (!table) {
    R_FindNamespace(PROTECT(Rf_mkString("cudar")));
    UNPROTECT(1);
    table = ((finder)(void (*)(void))R_GetCCallable("cudar", "cudar_table"))(CUDAR_VERSION);
  }
  return table;
}

#ifdef __cplusplus
}
#endif

#endif
