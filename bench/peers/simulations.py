"""Whole simulations."""

import math

import jax
import torch

from .data import mean_square, noise, positions
from .harness import row, to_host
from .libraries import ARRAY_PEERS, COMPILED_TORCH, DOUBLE, JAX, NUMBA, median, sigmoid

PATHS = 10**9
SPOT, STRIKE, RATE, VOLATILITY = 100.0, 105.0, 0.03, 0.2
DRIFT = RATE - VOLATILITY**2 / 2
DISCOUNT = math.exp(-RATE)


def price(xp, normals):
    final = SPOT * xp.exp(DRIFT + VOLATILITY * normals)
    return DISCOUNT * (final - STRIKE).clip(0, None).mean()


@row("Monte Carlo option, 1e9 paths", *ARRAY_PEERS, COMPILED_TORCH, NUMBA)
def option(peer):
    if peer is NUMBA:
        from . import numba_kernels

        total = numba_kernels.total_payoff(PATHS, SPOT, STRIKE, DRIFT, VOLATILITY)
        return lambda: DISCOUNT * total() / PATHS
    if peer is JAX:
        run = peer.bind_with_key(lambda xp, key: price(xp, jax.random.normal(key, (PATHS,))))
        return to_host(run)
    work = peer.compile(price)
    return lambda: float(work(peer.normal(PATHS)))


def bootstrap(peer, statistic, n, resamples):
    shape = (resamples, n)

    def standard_error(xp, x, key=None):
        if xp is jax.numpy:
            at = jax.random.randint(key, shape, 0, n, xp.int32)
        elif xp is torch:
            at = torch.randint(0, n, shape, device="cuda")
        else:
            at = xp.random.randint(0, n, shape)
        return statistic(xp, x[at]).std()

    bind = peer.bind_with_key if peer is JAX else peer.bind
    return to_host(bind(standard_error, positions(n).sin()))


@row("Bootstrap of a mean, 1e5 values x 1e4", *ARRAY_PEERS, COMPILED_TORCH)
def bootstrap_mean(peer):
    return bootstrap(peer, lambda xp, x: x.mean(1), 10**5, 10**4)


@row("Bootstrap of a median, 1,000 values x 1e5", *ARRAY_PEERS)
def bootstrap_median(peer):
    return bootstrap(peer, median, 1000, 10**5)


def markov_chains(peer, step, steps, start, *data):
    """A step takes the data, the states, a normal for each value and a uniform for each chain."""

    def scan(xp, state, *data_and_key):
        *data, key = data_and_key

        def advance(state, key):
            first, second = jax.random.split(key)
            normals = jax.random.normal(first, state.shape)
            return step(xp, *data, state, normals, jax.random.uniform(second, (len(state),))), None

        return jax.lax.scan(advance, state, jax.random.split(key, steps))[0]

    if peer is JAX:
        return peer.bind_with_key(scan, start, *data)
    advance, first_state = peer.bind(step, *data), peer.array(start)

    def loop():
        state = first_state
        for _ in range(steps):
            state = advance(state, peer.normal(*start.shape), peer.uniform(len(start)))
        return state

    return loop


def metropolis_step(xp, x, normals, uniforms):
    proposal = x + normals
    return xp.where(xp.log(uniforms) < (x * x - proposal * proposal) / 2, proposal, x)


@row(
    "Metropolis, 2^18 chains x 1,000 steps", *ARRAY_PEERS, COMPILED_TORCH, NUMBA, check=mean_square
)
def metropolis(peer):
    chains, steps = 2**18, 1000
    if peer is NUMBA:
        from . import numba_kernels

        return numba_kernels.metropolis(chains, steps)
    return markov_chains(peer, metropolis_step, steps, torch.zeros(chains, **DOUBLE))


def hmc_step(xp, x, y, q, p, uniforms, stride=0.02, gradient_by=None):
    def energy(q, p):
        eta = q @ x.T
        return (xp.log1p(xp.exp(eta)) - y * eta).sum(1) + (q * q + p * p).sum(1) / 2

    def gradient(q):
        return (sigmoid(xp, q @ x.T) - y) @ x + q

    if gradient_by:
        gradient = gradient_by(lambda q: energy(q, 0).sum())
    before, proposal, slope = energy(q, p), q, gradient(q)
    for _ in range(10):
        p = p - stride / 2 * slope
        proposal = proposal + stride * p
        slope = gradient(proposal)
        p = p - stride / 2 * slope
    is_accepted = xp.log(uniforms) < before - energy(proposal, p)
    return xp.where(is_accepted[:, None], proposal, q)


@row("HMC, 1000 x 25, 1,024 chains, 100 x 10 steps", *ARRAY_PEERS)
def hmc(peer):
    x = math.sqrt(12) * noise(1000, 25)
    y = (x[:, 0] + positions(len(x)).sin() > 0).double()
    return markov_chains(peer, hmc_step, 100, torch.zeros(1024, 25, **DOUBLE), x, y)
