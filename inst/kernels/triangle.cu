// Copies the upper or lower triangle of a square matrix, transposed, and zeros the rest.
__global__ void transpose_triangle(long long n, bool upper, const double *x, double *out) {
  long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x, row = i % n, column = i / n;
  if (column < n)
    out[i] = (upper ? column <= row : column >= row) ? x[column + row * n] : 0;
}

// Finds the first diagonal element, counting from 1, that is zero or, if asked, NaN.
__global__ void first_bad_pivot(int n, bool nan_is_bad, const double *x, int *first) {
  long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
  if (i < n && (x[i * n + i] == 0 || (nan_is_bad && isnan(x[i * n + i]))))
    atomicMin(first, (int)i + 1);
}
