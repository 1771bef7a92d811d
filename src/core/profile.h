// What cuda_profile() and Nsight see of the work that is queued.
#pragma once

#include "core/stream.h"

// In the order of `work_kinds` in R/core-profile.R.
typedef enum { WORK_KERNEL, WORK_COPY, WORK_LIBRARY, WORK_GRAPH, WORK_COMPILE } work_kind;

typedef struct {
  work_kind kind;
  // It must last: a literal, or from lasting_name().
  const char *name;
  // Of a kernel or a copy. Other work gets those of profile_unclaimed_bytes().
  size_t bytes;
} work_description;

// Whether a profile is open, and whether either that or an NVTX tool may want to hear of work.
extern bool is_profiling, work_is_observed;

// The queue calls these around each piece of work, if it is observed. The first may run R code, and
// raise. The second does neither, and keeps the piece only if its status is 0.
void profile_begin(const stream *queue, work_description what);
void profile_end(int status);
// For a back end that works only while R waits: the last piece has gone on until now, if it has
// this name.
void profile_prolong(const char *name);

// In profile_names.c.
const char *lasting_name(const char *name);
// What a kernel of this C++ name is called in a profile. It lasts.
const char *profile_kernel_name(const char *name);

// In profile_bytes.c. While profiling, each buffer is noted as its address is taken for work.
void profile_note_buffer(CUdeviceptr address, size_t bytes);
// Claims the buffers that any word of the data points into, for the next piece of work. Gives the
// bytes of those that it had not claimed yet.
size_t profile_claim_bytes(const void *data, size_t size);
// Claims all that no work has since they were noted.
size_t profile_unclaimed_bytes(void);
void profile_end_claims(void);
void profile_forget_buffers(void);
