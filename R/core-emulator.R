#' The emulator: kernels without a GPU
#'
#' `cuda_set_device("emulator")`, or the variable `CUDAR_DEVICE=emulator`, runs all of cudar on the
#' CPU. It is never chosen for you. It needs R's own C++ compiler and nothing from NVIDIA, and it is
#' for correctness, not speed.
#'
#' It runs your CUDA source itself, with 3-D grids and blocks, static and dynamic shared memory,
#' barriers, warp shuffles and votes, atomics, vector types, CUDA's math functions, `__device__` and
#' `__constant__` variables, templates, `printf` and `assert`. Graphs work, and so does
#' [cuda_link()] on what [cuda_compile()] has built here. Code can test for it with
#' `#ifdef __CUDAR_EMULATOR__`. It has an H100's launch limits, and 4 GiB of memory unless the
#' variable `CUDAR_EMULATOR_MEMORY` gives another number of bytes.
#'
#' Linear algebra goes to R's BLAS and LAPACK. Generators go to cuRAND's host generators; without
#' that library there is Philox alone.
#'
#' @section Debugging:
#' These faults raise a condition that names the kernel, the block and the thread. None is fatal.
#'
#' | **Fault** | **Class** |
#' |---|---|
#' | Access through `NULL`, or past an array's end | `CUDA_ERROR_ILLEGAL_ADDRESS` |
#' | A failed `assert` | `CUDA_ERROR_ASSERT` |
#' | A barrier or warp function that can never complete | `CUDA_ERROR_LAUNCH_TIMEOUT` |
#' | A thread that is not in its warp function's mask | `CUDA_ERROR_ILLEGAL_INSTRUCTION` |
#' | `__trap()`, or an integer divided by zero | `CUDA_ERROR_LAUNCH_FAILED` |
#'
#' Fresh arrays and dynamic shared memory hold poison, which reads as `NaN` or as a huge integer. So
#' do the 16 bytes before an array and up to 15 after it: a write there is caught, and a read gives
#' poison. Ctrl-C stops a kernel, and so does [setTimeLimit()].
#'
#' @section Limits:
#' * PTX, cubin, fatbin and inline assembly raise `CUDA_ERROR_NOT_SUPPORTED`.
#' * Beyond [the common headers][cuda_compile], it has `cuda_fp16.h`, `cuda_bf16.h` and
#'   `cooperative_groups.h`, with tiles up to a warp. The toolkit's others, such as CUB, libcu++ and
#'   `curand_kernel.h`, raise `CUDA_ERROR_NOT_SUPPORTED` if device code uses them. So do textures,
#'   and where NVRTC is installed, whatever else only that accepts.
#' * One block is resident at a time. So a cooperative launch has one block, and the blocks of a
#'   cluster know their ranks, but cannot wait for each other or share memory.
#' * Threads take turns, and give way only at a barrier or a warp function. So data races do not
#'   show, and a thread that spins until another sets a flag spins for ever.
#' * Static `__shared__` arrays are neither poisoned, guarded nor counted against the limit. A write
#'   far from any array can damage R, as in any C code.
#' * It holds at most 262,144 arrays that fit in a page of memory, and 16,384 larger ones. Among
#'   thousands of small arrays, one that a kernel reaches only by a stored pointer may be unguarded.
#' * It accepts some code that a GPU refuses: a function with no `__device__`, a misaligned access,
#'   or a block past the `__launch_bounds__` of a template.
#' * A plain cast of a float that is out of an integer's range gives the CPU's answer.
#' * Of NVRTC's options it heeds `-D`, `-U`, `-I`, `--pre-include`, `--std` and `-rdc`.
#'
#' @section Testing a package's kernels:
#' Put this in `tests/testthat/setup.R`, and the tests run wherever `R CMD check` does:
#'
#' ```r
#' if (!cudar::cuda_available()) cudar::cuda_set_device("emulator")
#' ```
#'
#' Where NVRTC is installed, `cuda_compile(code, arch = "sm_80")` shows whether a GPU's compiler
#' takes the code too. `vignette("packages")` has a whole package.
#'
#' @examples
#' with_cuda_device("emulator", {
#'   fill <- cuda_kernel("__global__ void fill(double *x) { x[threadIdx.x] = 1; }")
#'   tryCatch(fill(numeric(4), .block = 8), CUDA_ERROR_ILLEGAL_ADDRESS = conditionMessage)
#' })
#' @name emulator
NULL
