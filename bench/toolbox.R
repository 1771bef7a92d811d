# Graphs.

saxpy <- cuda_kernel("
  extern \"C\" __global__ void saxpy(int n, double a, const double *x, double *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  }")
x <- cuda_array(rep(1, 256))
y <- cuda_zeros(256)
graph <- cuda_graph(for (a in 1:100) saxpy(256L, a, x, y, .grid = 1L, .block = 256L))
rounds <- 200
seconds <- seconds_of(function() for (i in seq_len(rounds)) graph()) / rounds
report("100 small kernels as a graph", seconds, sum(y[]), speedup = 3)
