#include <algorithm>

enum class Edge { shrink, zeros };

struct Window {
  int before, after;
  Edge edge;
};

__global__ void moving_mean(int n, Window window, const double *x, double *mean) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int first = std::max(i - window.before, 0), last = std::min(i + window.after, n - 1);
  double sum = 0;
  for (int k = first; k <= last; k++)
    sum += x[k];
  int full = window.before + window.after + 1;
  mean[i] = sum / (window.edge == Edge::shrink ? last - first + 1 : full);
}
