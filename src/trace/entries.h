// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define TRACE_ENTRIES(X) \
  X(attribute_model, 2) \
  X(with_model, 2) \
  X(has_device_elements, 1) \
  X(numbers_plain, 1) \
  X(numbers_follow, 2) \
  X(numbers_about, 1) \
  X(numbers_twin, 2) \
  X(tracked_new, 2) \
  X(tracked_node, 1) \
  X(are_tracked, 1) \
  X(any_followed, 1) \
  X(record_begin, 0) \
  X(record_end, 0) \
  X(record_flush, 0) \
  X(record_pause, 1) \
  X(record_turn, 1) \
  X(record_plan, 1) \
  X(record_input, 2) \
  X(record_export, 2) \
  X(record_slot, 0) \
  X(record_guard, 2) \
  X(record_is_data, 1) \
  X(record_step, 3) \
  X(record_cancel, 1) \
  X(unsaved_box, 1) \
  X(unsaved_content, 1) \
  X(replay, 2) \
  X(replay_undo, 1) \
  X(replay_array, 3) \
  X(replay_ticket, 1) \
  X(replay_explain, 1)

TRACE_ENTRIES(DECLARE_ENTRY)
