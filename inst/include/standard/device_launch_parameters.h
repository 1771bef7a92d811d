// Kernels need nothing from this header. It is found only where no toolkit's is.
#pragma once
