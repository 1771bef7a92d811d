// Finds NVIDIA's libraries, all in one installation, and fills their tables.
#pragma once

#include "api/tables.h"

// Returns NULL, or a sentence that lists each place it tried.
const char *loader_open(api_tables *tables, library_id library);
// The file that an opened library came from.
const char *loader_path(library_id library);
