// Device code has what it needs of <device_functions.h> built in.
// This file is found only where no toolkit's is.
#pragma once
