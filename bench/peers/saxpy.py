import cupy

saxpy = cupy.RawKernel(
    """extern "C" __global__ void saxpy(int n, double a, const double *x, double *y) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] += a * x[i];
    }""",
    "saxpy",
)
