"""Functions of one element, with loops, branches and draws."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import jax
import numpy
import torch

from .data import mean_square, positions
from .harness import row
from .libraries import CORES, DOUBLE, JAX, NUMBA, median
from .simulations import bootstrap, metropolis


@functools.cache
def c_library():
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "cores.so"), Path(__file__).with_name("cores.c")
        flags = ["-O3", "-march=native", "-ffast-math", "-fopenmp", "-fPIC"]
        # Linking with -ffast-math would change the whole process's handling of tiny numbers.
        subprocess.run(["gcc", *flags, "-c", source, "-o", f"{built}.o"], check=True)
        subprocess.run(["gcc", "-shared", "-fopenmp", f"{built}.o", "-o", built, "-lm"], check=True)
        return ctypes.CDLL(built)


def on_cores(name, count, *arguments):
    out = numpy.empty(count)
    given = [x.cpu().numpy() if isinstance(x, torch.Tensor) else x for x in (count, out, *arguments)]
    function = getattr(c_library(), name)

    def run():
        function(*(x if isinstance(x, int) else ctypes.c_void_p(x.ctypes.data) for x in given))
        return out

    return run


@row("Metropolis as a function, 2^18 chains x 1,000 steps", NUMBA, JAX, CORES, check=mean_square)
def chains(peer):
    return on_cores("metropolis", 2**18, 1000) if peer is CORES else metropolis(peer)


def garch_grid(xp, weights, returns):
    def likelihood(weight):
        def step(state, r):
            variance, total = state
            total -= 0.5 * (xp.log(variance) + r * r / variance)
            return (0.1 + weight * r * r + 0.8 * variance, total), None

        return jax.lax.scan(step, (1.0, 0.0), returns)[0][1]

    return jax.vmap(likelihood)(weights)


@row("GARCH likelihood as a function, 2^18 x 1,000 points", NUMBA, JAX, CORES)
def garch(peer):
    weights, returns = torch.linspace(0, 0.19, 2**18, **DOUBLE), positions(1000).sin()
    if peer is NUMBA:
        from . import numba_kernels

        return numba_kernels.garch(weights, returns)
    if peer is CORES:
        return on_cores("garch", len(weights), weights, len(returns), returns)
    return peer.bind(garch_grid, weights, returns)


@row("Bootstrap of a median as a function, 1,000 x 1e5", JAX, CORES)
def bootstrap_median(peer):
    if peer is JAX:
        return bootstrap(peer, median, 1000, 10**5)
    medians = on_cores("bootstrap_medians", 10**5, 1000, positions(1000).sin())
    return lambda: float(medians().std())
