// The names of a fit's effects: a few labels, and as many empty strings as there are rows.
#pragma once

#include "core/r.h"

void labels_register(DllInfo *dll);
