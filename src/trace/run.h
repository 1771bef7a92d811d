// Runs a plan's work on the device.
#pragma once

#include "trace/tape.h"

typedef struct {
  tape *tape;
  // A list with an element for each slot. NULL while recording, when variables have their samples.
  SEXP frame;
  CUdeviceptr arena;
  // Addresses that were found in an earlier round may have changed since.
  unsigned long round;
} runner;

void runner_begin_round(runner *self);
// Allocates what R will be given, if need be.
CUdeviceptr runner_address(runner *self, variable *own);
// Puts the addresses and the numbers in the operation's data. False if a number does not fit.
bool runner_bind(runner *self, operation *own);

// These take operations that are bound.
void run_directly(operation *own, device *dev);
void run_as_graphs(operation **all, int count, device *dev);
