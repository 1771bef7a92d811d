#pragma once

#include "core/r.h"

#include <R_ext/Rdynload.h>

void unsaved_register(DllInfo *dll);
