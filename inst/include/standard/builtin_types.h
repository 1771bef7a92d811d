// Device code has what it needs of <builtin_types.h> built in.
// This file is found only where no toolkit's is.
#pragma once
