"""Numba's rows. Each function gives what is to be timed, with its output already allocated.

Rows import this as they run, so that no other peer needs Numba to load.
"""

import math

import cupy
import numpy

# numba-cuda asks for this as it loads, and NumPy no longer has it.
numpy.row_stack = numpy.vstack

from numba import cuda  # noqa: E402
from numba.cuda.random import (  # noqa: E402
    create_xoroshiro128p_states,
    xoroshiro128p_normal_float64,
    xoroshiro128p_uniform_float64,
)

BLOCK = 256
THREADS = 2**18


def upload(tensor):
    return cuda.to_device(tensor.cpu().numpy())


def launch(kernel, threads, *arguments):
    """The last argument is the output."""
    configured = kernel[math.ceil(threads / BLOCK), BLOCK]

    def run():
        configured(*arguments)
        return arguments[-1]

    return run


def total(kernel, *arguments):
    """Each thread leaves its part of a sum, and CuPy adds the parts up."""
    parts = cuda.device_array(THREADS)
    run, view = launch(kernel, THREADS, *arguments, parts), cupy.asarray(parts)

    def run_and_add():
        run()
        return float(view.sum())

    return run_and_add


@cuda.jit
def saxpy_kernel(n, a, x, y):
    i = cuda.grid(1)
    if i < n:
        y[i] += a * x[i]


def launches(count):
    zeros = numpy.zeros(256)
    x, y = cuda.to_device(zeros + 1), cuda.to_device(zeros)
    saxpy = saxpy_kernel[1, 256]

    def run():
        y.copy_to_device(zeros)
        for _ in range(count):
            saxpy(256, 2.0, x, y)
        return y

    return run


@cuda.jit
def chain_kernel(x, y, out):
    i = cuda.grid(1)
    if i < len(x):
        out[i] = math.exp(-0.5 * (x[i] - y[i]) ** 2) * 2 + y[i]


def chain(x, y):
    return launch(chain_kernel, len(x), upload(x), upload(y), cuda.device_array(len(x)))


@cuda.jit
def squares_kernel(x, y, parts):
    thread = cuda.grid(1)
    part = 0.0
    for i in range(thread, len(x), THREADS):
        part += (x[i] - y[i]) ** 2
    parts[thread] = part


def squares(x, y):
    return total(squares_kernel, upload(x), upload(y))


@cuda.jit
def payoff_kernel(states, paths, spot, strike, drift, volatility, parts):
    thread = cuda.grid(1)
    part = 0.0
    for _ in range(thread, paths, THREADS):
        final = spot * math.exp(drift + volatility * xoroshiro128p_normal_float64(states, thread))
        part += max(final - strike, 0.0)
    parts[thread] = part


def total_payoff(*terms):
    return total(payoff_kernel, create_xoroshiro128p_states(THREADS, seed=1), *terms)


@cuda.jit
def metropolis_kernel(states, steps, out):
    i = cuda.grid(1)
    if i < len(out):
        x = 0.0
        for _ in range(steps):
            proposal = x + xoroshiro128p_normal_float64(states, i)
            threshold = math.log(xoroshiro128p_uniform_float64(states, i))
            if threshold < (x * x - proposal * proposal) / 2:
                x = proposal
        out[i] = x


def metropolis(chains, steps):
    states = create_xoroshiro128p_states(chains, seed=1)
    return launch(metropolis_kernel, chains, states, steps, cuda.device_array(chains))


@cuda.jit
def garch_kernel(weights, returns, out):
    i = cuda.grid(1)
    if i < len(out):
        weight, variance, total = weights[i], 1.0, 0.0
        for r in returns:
            total -= 0.5 * (math.log(variance) + r * r / variance)
            variance = 0.1 + weight * r * r + 0.8 * variance
        out[i] = total


def garch(weights, returns):
    out = cuda.device_array(len(weights))
    return launch(garch_kernel, len(weights), upload(weights), upload(returns), out)
