// Device code has what it needs of <cuda_runtime_api.h> built in.
// This file is found only where no toolkit's is.
#pragma once
