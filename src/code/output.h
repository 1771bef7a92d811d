// Brings what kernels print to R's console.
#pragma once

#include "core/stream.h"

// Calls `enqueue(data)`, and waits for the stream.
void output_pass_on(stream *queue, void (*enqueue)(const void *data), const void *data);
