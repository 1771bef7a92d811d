#include "array/evaluate.h"

#include "array/consume.h"

// A tile is as square as the matrix allows, so that reads and writes both come in long runs.
static void store_transposed(SEXP x, int64_t rows, CUdeviceptr out) {
  int64_t columns = value_of(x)->length / rows;
  int64_t fewest_row_bits = at_most(bits_for(rows), TRANSPOSE_TILE_BITS / 2);
  int column_bits = (int)at_most(bits_for(columns), TRANSPOSE_TILE_BITS - fewest_row_bits);
  transpose_fields fields = {out, rows, columns, .row_bits = TRANSPOSE_TILE_BITS - column_bits};
  int64_t tiles = divide_up(rows, 1 << fields.row_bits) * divide_up(columns, 1 << column_bits);
  SEXP source = PROTECT(CAR(value_contents(x)));
  consume(value_device(x),
          (consumption){"transpose", FIELDS(fields), {source}, tiles, .stores = true});
  UNPROTECT(1);
}

void evaluate_into(SEXP x, SEXP memory) {
  store_fields fields = {buffer_address(memory), value_of(x)->length};
  int64_t blocks = divide_up(fields.length, STORE_TILE), rows = transposed_rows(x);
  if (rows && element_size(value_of(x)->type) <= 8)
    store_transposed(x, rows, fields.out);
  else
    consume(value_device(x), (consumption){"store", FIELDS(fields), {x}, blocks, .stores = true});
}
