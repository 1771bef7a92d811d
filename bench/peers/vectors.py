"""Sorting, selecting, scanning, searching, grouping and assigning.

Matrices are transposed, so that what is a column in R is contiguous here too.
"""

import jax
import torch

from .data import noise, ramp, weighted_magnitude
from .harness import row, to_host
from .libraries import ARRAY_PEERS, CUPY, DOUBLE, JAX, TORCH, median, sort

N = 2**27
SIDE = 10**4
GROUPS = 1000
CALLS = 1000


def on_vector(name, work, peers=ARRAY_PEERS, **settings):
    row(name, *peers, **settings)(lambda peer: peer.bind(work, noise(N)))


def square():
    return noise(SIDE * SIDE).reshape(SIDE, SIDE)


def order(xp, x):
    return x.argsort(stable=True) if xp is torch else xp.argsort(x)


def cumsum(xp, x):
    return x.cumsum(0) if xp is torch else x.cumsum()


def quantile(xp, x):
    probabilities = [0, 0.25, 0.5, 0.75, 1]
    if xp is torch:
        # torch.quantile() refuses more than 2^24 values.
        return sort(xp, x)[[round(p * (len(x) - 1)) for p in probabilities]]
    return xp.quantile(x, xp.asarray(probabilities))


on_vector("sort, 2^27", sort, check=weighted_magnitude)
on_vector("order, 2^27", order, check=lambda at: weighted_magnitude(at + 1))
on_vector("quantile, 2^27", quantile)
on_vector("cumsum, 2^27", cumsum, check=weighted_magnitude)
# Under jit, a result's length cannot depend on the data.
on_vector("x[x > 0], 2^27", lambda xp, x: x[x > 0], (CUPY, TORCH), check=weighted_magnitude)


@row("median, 2^27", *ARRAY_PEERS)
def vector_median(peer):
    return to_host(peer.bind(median, noise(N)))


@row("Column medians, 1e4 x 1e4", *ARRAY_PEERS)
def column_medians(peer):
    return peer.bind(median, square())


def whole(matrix):
    return weighted_magnitude(matrix.flatten())


@row("Column sorts, 1e4 x 1e4", *ARRAY_PEERS, check=whole)
def column_sorts(peer):
    return peer.bind(sort, square())


@row("Column cumsum, 1e4 x 1e4", *ARRAY_PEERS, check=whole)
def column_cumsum(peer):
    return peer.bind(lambda xp, m: m.cumsum(1), square())


def groups():
    return (GROUPS * ramp(N, 0.6180339887)).int()


# JAX takes over half a minute to compile this, and is then ten times as slow as CuPy.
@row("%in% 334 keys, 2^27", CUPY, TORCH)
def is_in(peer):
    keys = torch.arange(0, GROUPS, 3, dtype=torch.int32, device="cuda")
    return peer.bind(lambda xp, x, keys: xp.isin(x, keys), groups(), keys)


def intervals(xp, x, breaks):
    if xp is torch:
        return torch.bucketize(x, breaks, right=True, out_int32=True)
    return xp.searchsorted(breaks, x, side="right")


@row("findInterval in 100 breaks, 2^27", *ARRAY_PEERS)
def find_interval(peer):
    return peer.bind(intervals, noise(N), torch.linspace(-0.49, 0.49, 100, **DOUBLE))


def group_sums(xp, x, group):
    return jax.ops.segment_sum(x, group, GROUPS) if xp is jax.numpy else xp.bincount(group, x)


@row("rowsum in 1,000 groups, 2^27", *ARRAY_PEERS, check=weighted_magnitude)
def rowsum(peer):
    return peer.bind(group_sums, noise(N), groups())


def assignments(peer, tensor, places, value_for):
    x = peer.array(tensor)

    def assign_in_place():
        for place in places:
            x[place] = value_for(x, place)
        return x

    # JAX works in place on an array that is given up to it.
    assign = jax.jit(lambda x, place: x.at[place].set(value_for(x, place)), donate_argnums=0)

    def assign_by_donation():
        nonlocal x
        for place in places:
            x = assign(x, place)
        return x

    return assign_by_donation if peer is JAX else assign_in_place


@row("x[5] <- 1, 2^27", *ARRAY_PEERS, check=lambda x: weighted_magnitude(x[:10]), calls=CALLS)
def set_element(peer):
    return assignments(peer, noise(N), [4] * CALLS, lambda x, i: 1.0)


@row("M[, j] <- M[, j + 1] + 1, 1e4 x 1e4", *ARRAY_PEERS, calls=CALLS)
def set_columns(peer):
    return assignments(peer, square(), range(0, 2 * CALLS, 2), lambda m, j: m[j + 1] + 1)
