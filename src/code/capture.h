// What cuda_graph() notes while its code runs. The driver sees none of it until the graph is built,
// so no error, interrupt or finalizer can leave a stream in CUDA's own capture mode.
#pragma once

#include "code/argument.h"
#include "code/geometry.h"

typedef struct {
  handle base;
  CUgraphExec id;
  bool prints;
  // The kernels and modules that the steps refer to.
  handle **kept;
  int kept_count;
  // Where its arrays were when it was built.
  CUdeviceptr *addresses;
} graph;

extern const handle_kind graph_kind;

// A step is an R list: the fields below, then its operands. An operand is an array or raw bytes.
enum { STEP_ACTION, STEP_WRITES, STEP_OPERANDS };

// A launch, or if that has no function, a copy from the second operand to the first. A step with
// neither a function nor a second operand only notes that the next launch uses an array.
typedef struct {
  launch_plan plan;
  size_t bytes;
} step_action;

// A graph's steps, in order, as a pairlist.
SEXP graph_steps(SEXP x);

void capture_launch(const launch_plan *plan, const argument *arguments);
void capture_copy(SEXP from, SEXP to);
// To memory that `owner` keeps alive.
void capture_copy_to_address(SEXP from, CUdeviceptr to, handle *owner);
// For an array whose address goes into a struct.
CUdeviceptr capture_address(SEXP x, bool is_written);
void capture_graph(SEXP x);
