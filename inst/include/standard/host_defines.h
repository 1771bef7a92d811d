// Device code has what it needs of <host_defines.h> built in.
// This file is found only where no toolkit's is.
#pragma once
