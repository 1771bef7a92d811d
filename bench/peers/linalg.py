import math
import os
import re
import time

import cupy
import cupyx.scipy.linalg
import numpy
import torch

from .harness import report, seconds_of


def is_wanted(name):
    return re.search(os.environ.get("CUDAR_BENCH_ROWS", ""), name)


def noise(rows, columns):
    prime = 67108859
    i = cupy.arange(1, rows * columns + 1, dtype=cupy.int64)
    mixed = ((i % prime) ** 2 + 40503 * i) % prime
    values = (mixed**2 + i) % prime / prime - 0.5
    return cupy.ascontiguousarray(values.reshape(columns, rows).T)


def magnitude(x):
    return abs(x).sum()


def measure(name, peer, run, check=magnitude, times=9):
    if is_wanted(name):
        last = [None]
        seconds = seconds_of(lambda: last.__setitem__(0, run()), times)
        report(name, peer, seconds, check(last[0]))


def measure_once(name, peer, run, x):
    """For work that takes many seconds: warms up on a corner, and runs one time."""
    if is_wanted(name):
        run(x[:512, :256])
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        result = run(x)
        cupy.cuda.runtime.deviceSynchronize()
        report(name, peer, time.perf_counter() - start, magnitude(result))


def tensor(x):
    return torch.as_tensor(x, device="cuda")


def torch_svd(x):
    return torch.linalg.svd(x, full_matrices=False, driver="gesvd")


def cupy_svd(x):
    return cupy.linalg.svd(x, full_matrices=False)


def triangle(xp, x):
    found = xp.linalg.qr(x, mode="r")
    return found.R if xp is torch else found


# PyTorch's default SVD is Jacobi's, which is slower than "gesvd" at these sizes.
peers = [("CuPy", cupy, cupy.asarray, cupy_svd), ("PyTorch", torch, tensor, torch_svd)]

for n in (4096, 8192):
    for peer, xp, to_device, svd in peers:
        size = f", {n} x {n}"
        x = to_device(noise(n, n))
        y, b = x * x, x[:, 0] + 1
        definite = x.T @ x / n + to_device(cupy.eye(n))
        measure("%*%" + size, peer, lambda: x @ y)
        measure("crossprod" + size, peer, lambda: x.T @ x)
        measure("chol" + size, peer, lambda: xp.linalg.cholesky(definite))
        measure("qr" + size, peer, lambda: triangle(xp, x), times=5)
        measure("eigen" + size, peer, lambda: xp.linalg.eigh(definite)[0], xp.max, times=3)
        measure_once("svd" + size, peer, lambda x: svd(x)[1], x)
        measure("solve(tol = 0)" + size, peer, lambda: xp.linalg.solve(x, b))


def normalizer(y):
    return len(y) * math.log(math.tau) / 2


def cupy_likelihood(points, y):
    points, y = cupy.asarray(points), cupy.asarray(y)
    distances = cupy.sqrt(((points[:, None, :] - points[None, :, :]) ** 2).sum(axis=2))
    lower = cupy.linalg.cholesky(cupy.exp(-distances / 0.2) + 0.1 * cupy.eye(len(y)))
    z = cupyx.scipy.linalg.solve_triangular(lower, y, lower=True)
    return float(-(z @ z) / 2 - cupy.log(lower.diagonal()).sum()) - normalizer(y)


def torch_likelihood(points, y):
    points, y = tensor(points), tensor(y)
    nugget = 0.1 * torch.eye(len(y), dtype=y.dtype, device="cuda")
    lower = torch.linalg.cholesky(torch.exp(-torch.cdist(points, points) / 0.2) + nugget)
    z = torch.linalg.solve_triangular(lower, y[:, None], upper=False)
    return float(-(z * z).sum() / 2 - lower.diagonal().log().sum()) - normalizer(y)


name = "Gaussian-process likelihood, 16,384 points"
if is_wanted(name):
    points = noise(16384, 2).get()
    heights = numpy.sin(6 * points[:, 0]) + points[:, 1]
    measure(name, "CuPy", lambda: cupy_likelihood(points, heights), float, times=5)
    measure(name, "PyTorch", lambda: torch_likelihood(points, heights), float, times=5)


def logistic(xp, to_device, x, y):
    x, y = to_device(x), to_device(y)
    beta = xp.zeros_like(x[0])
    for _ in range(6):
        p = 1 / (1 + xp.exp(-(x @ beta)))
        beta = beta + xp.linalg.solve(x.T @ (x * (p * (1 - p))[:, None]), x.T @ (y - p))
    return beta.get() if xp is cupy else beta.cpu()


name = "Logistic regression, 1e6 x 200"
if is_wanted(name):
    predictors = noise(10**6, 200).get()
    outcomes = (predictors[:, :3].sum(axis=1) + numpy.sin(numpy.arange(1, 10**6 + 1)) > 0) * 1.0
    for peer, xp, to_device, _ in peers:
        measure(name, peer, lambda: logistic(xp, to_device, predictors, outcomes), times=5)


def components(svd, x):
    u, d, _ = svd(x - x.mean(0))
    return d / math.sqrt(len(x) - 1), u * d


name = "PCA, 50,000 x 4,096"
if is_wanted(name):
    predictors = noise(50000, 4096).get()
    for peer, _, to_device, svd in peers:
        measure(name, peer, lambda: components(svd, to_device(predictors))[0], times=1)
