// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define ARRAY_ENTRIES(X) \
  X(is_array, 1) \
  X(is_sparse, 1) \
  X(sparse_is_checked, 1) \
  X(any_array, 1) \
  X(expression_program, 1) \
  X(any_on_device, 1) \
  X(array_shape, 1) \
  X(array_dim, 1) \
  X(array_upgraded, 1) \
  X(array_free, 1) \
  X(array_is_freed, 1) \
  X(array_upload, 3) \
  X(array_allocate, 5) \
  X(array_download, 2) \
  X(without_class, 1) \
  X(array_download_range, 4) \
  X(array_reshape, 3) \
  X(array_clone, 1) \
  X(array_compute, 1) \
  X(array_type, 1) \
  X(array_length, 1) \
  X(array_device, 2) \
  X(array_is_done, 1) \
  X(array_wait, 1) \
  X(array_move, 1) \
  X(view_new, 3) \
  X(is_view, 1) \
  X(array_overlap, 2) \
  X(copy_into, 2) \
  X(copy_alias, 3) \
  X(expression_call, 7) \
  X(expression_positions, 2) \
  X(expression_lattice, 3) \
  X(expression_along, 4) \
  X(expression_gather, 3) \
  X(expression_search, 4) \
  X(expression_transpose, 2) \
  X(expression_is_pending, 1) \
  X(expression_transposed_source, 1) \
  X(expression_gathered_source, 2) \
  X(expression_repeated_number, 1) \
  X(expression_bound, 2) \
  X(expression_memo, 2) \
  X(expression_are_same, 2) \
  X(common_type, 1) \
  X(common_or_complex_type, 1) \
  X(plain_common_type, 1) \
  X(novelty_choose, 1)

ARRAY_ENTRIES(DECLARE_ENTRY)
