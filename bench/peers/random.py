import math

import cupy
import torch

from .harness import release, report, seconds_of

n = 2**27
double = {"dtype": torch.float64, "device": "cuda"}
generator = cupy.random.default_rng(1)


def report_draws(name, peer, *ways):
    """CuPy has two interfaces, and the faster one counts."""
    seconds, draw = min(((seconds_of(way), way) for way in ways), key=lambda pair: pair[0])
    report(name, peer, seconds, (cupy.asarray(draw()).astype("float64") ** 2).mean())
    release()


name = "2^27 uniform doubles"
report_draws(name, "CuPy", lambda: cupy.random.random(n), lambda: generator.random(n))
report_draws(name, "PyTorch", lambda: torch.rand(n, **double))

name = "2^27 normal doubles"
report_draws(name, "CuPy", lambda: cupy.random.randn(n), lambda: generator.standard_normal(n))
report_draws(name, "PyTorch", lambda: torch.randn(n, **double))

name = "2^27 gamma doubles"
gamma = torch.distributions.Gamma(torch.tensor(2.5, **double), torch.tensor(1.0, **double))
report_draws(
    name, "CuPy", lambda: cupy.random.gamma(2.5, size=n), lambda: generator.standard_gamma(2.5, n)
)
report_draws(name, "PyTorch", lambda: gamma.sample((n,)))

name = "2^27 normal floats"
report_draws(name, "CuPy", lambda: cupy.random.randn(n, dtype="float32"))
report_draws(name, "PyTorch", lambda: torch.randn(n, device="cuda"))

name = "2^27 Poisson counts"
rate = torch.tensor(30.0, device="cuda").expand(n)
report_draws(name, "CuPy", lambda: generator.poisson(30, n))
report_draws(name, "PyTorch", lambda: torch.poisson(rate))

name = "Permutation of 2^27"
report_draws(name, "CuPy", lambda: cupy.random.permutation(n))
report_draws(name, "PyTorch", lambda: torch.randperm(n, device="cuda"))


def option_price(library, normals, spot=100, strike=105, rate=0.03, volatility=0.2):
    final = spot * library.exp(rate - volatility**2 / 2 + volatility * normals(10**9))
    return math.exp(-rate) * float((final - strike).clip(0, None).mean())


def bootstrap(x, indices, resamples=10**4):
    return float(x[indices(0, len(x), (resamples, len(x)))].mean(1).std())


def report_job(name, peer, job):
    report(name, peer, seconds_of(job), job())
    release()


name = "Monte Carlo option, 1e9 paths"
report_job(name, "CuPy", lambda: option_price(cupy, cupy.random.randn))
report_job(name, "PyTorch", lambda: option_price(torch, lambda n: torch.randn(n, **double)))

name = "Bootstrap, 1e5 values x 1e4"
cupy_x = cupy.sin(cupy.arange(1.0, 10**5 + 1))
torch_x = torch.as_tensor(cupy_x, device="cuda")
report_job(name, "CuPy", lambda: bootstrap(cupy_x, cupy.random.randint))
report_job(
    name, "PyTorch", lambda: bootstrap(torch_x, lambda *args: torch.randint(*args, device="cuda"))
)
