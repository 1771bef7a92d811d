#include "array/evaluate.h"

#include "array/consume.h"

// The same as in inst/kernels/consumers/transpose.h.
#define TILE_BITS 11

static int bits_for(int64_t extent, int most) {
  int bits = 0;
  while (bits < most && (int64_t)1 << bits < extent)
    bits++;
  return bits;
}

// A tile is as square as the matrix allows, so that reads and writes both come in long runs.
static void plan_transpose(consumption *job, SEXP x) {
  int64_t rows = node_of(x)->source_rows, columns = value_of(x)->length / rows;
  int column_bits = bits_for(columns, TILE_BITS - bits_for(rows, TILE_BITS / 2));
  int row_bits = TILE_BITS - column_bits;
  job->consumer = Rf_install("transpose");
  job->expressions[0] = CAR(value_contents(x));
  job->words[1] = (uint64_t)rows;
  job->words[2] = (uint64_t)columns;
  job->words[3] = (uint64_t)row_bits;
  job->layout.grid[0] = divide_up(rows, 1 << row_bits) * divide_up(columns, 1 << column_bits);
}

void evaluate_into(SEXP x, SEXP memory) {
  int64_t length = value_of(x)->length;
  consumption job = {.consumer = Rf_install("store"),
                     .layout = {{divide_up(length, (int64_t)THREADS * ELEMENTS_PER_THREAD), 1, 1},
                                {THREADS, 1, 1}},
                     .expressions = {x},
                     .count = 1,
                     .stores = true,
                     .words = {buffer_address(memory), (uint64_t)length}};
  if (node_of(x)->source_rows && element_size(value_of(x)->type) <= 8)
    plan_transpose(&job, x);
  consume(&job);
}
