// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define CORE_ENTRIES(X) \
  X(array_upload, 3) \
  X(array_allocate, 5) \
  X(array_download, 2) \
  X(array_download_range, 4) \
  X(array_reshape, 2) \
  X(array_clone, 1) \
  X(array_move, 1) \
  X(array_compute, 1) \
  X(array_free, 1) \
  X(array_is_freed, 1) \
  X(array_type, 1) \
  X(array_length, 1) \
  X(array_device, 2) \
  X(array_is_done, 1) \
  X(array_wait, 1) \
  X(copy_into, 2) \
  X(copy_alias, 3) \
  X(nvrtc_compile, 5) \
  X(nvrtc_architectures, 0) \
  X(demangle, 1) \
  X(raise, 6) \
  X(device_count, 0) \
  X(device_resolve, 1) \
  X(device_choose, 1) \
  X(device_info, 1) \
  X(device_attribute, 2) \
  X(device_limit, 2) \
  X(enum_value, 2) \
  X(enum_values, 1) \
  X(event_new, 0) \
  X(event_record, 2) \
  X(event_record_all, 1) \
  X(event_precede, 2) \
  X(event_is_done, 1) \
  X(event_wait, 1) \
  X(event_elapsed, 2) \
  X(capture_begin, 0) \
  X(capture_end, 0) \
  X(capture_is_open, 0) \
  X(graph_build, 1) \
  X(graph_free, 1) \
  X(graph_launch, 2) \
  X(handle_close, 1) \
  X(handle_device, 1) \
  X(handle_count, 0) \
  X(library_info, 1) \
  X(link_by_driver, 4) \
  X(link_by_library, 5) \
  X(fault_clear, 0) \
  X(fault_inject, 3) \
  X(fault_routines, 0) \
  X(memory_info, 1) \
  X(memory_trim, 1) \
  X(module_load, 3) \
  X(module_symbols, 1) \
  X(module_parameter_sizes, 2) \
  X(kernel_load, 5) \
  X(kernel_attribute, 2) \
  X(kernel_occupancy, 3) \
  X(variable_length, 3) \
  X(variable_read, 4) \
  X(variable_write, 4) \
  X(package_init, 1) \
  X(check_whole, 4) \
  X(format_bytes, 1) \
  X(shape_blank, 2) \
  X(shape_of, 1) \
  X(stream_new, 1) \
  X(stream_priority, 1) \
  X(stream_choose, 1) \
  X(stream_follow, 2) \
  X(stream_is_done, 1) \
  X(stream_wait, 1) \
  X(transfer_threads, 0)

CORE_ENTRIES(DECLARE_ENTRY)
