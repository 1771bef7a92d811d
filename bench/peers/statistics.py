"""Distribution functions, many tests and a generalized linear model."""

import cupy
import cupyx.scipy.special
import jax
import torch

from .data import noise, positions, weighted_magnitude
from .harness import row
from .libraries import ARRAY_PEERS, COMPILED_TORCH, CUPY, JAX, sigmoid

N = 2**24


def special(xp):
    return {cupy: cupyx.scipy.special, torch: torch.special, jax.numpy: jax.scipy.special}[xp]


def on_probabilities(name, work, *peers):
    row(name, *peers)(lambda peer: peer.bind(work, noise(N) + 0.5))


def pgamma(xp, u):
    shape = u.new_tensor(5.0) if xp is torch else 5.0
    return special(xp).gammainc(shape, 10 * u)


# Only these have each function.
on_probabilities("pbeta, 2^24", lambda xp, u: special(xp).betainc(5.0, 0.5, u), CUPY, JAX)
on_probabilities("pgamma, 2^24", pgamma, *ARRAY_PEERS)
on_probabilities("qgamma, 2^24", lambda xp, u: special(xp).gammaincinv(5.0, u), CUPY)


def two_sided(xp, statistic, df):
    """PyTorch borrows CuPy's incomplete beta function."""
    if xp is torch:
        return torch.as_tensor(two_sided(cupy, *map(cupy.asarray, (statistic, df))), device="cuda")
    return special(xp).betainc(df / 2, 0.5, df / (df + statistic**2))


def false_discovery_rates(xp, p):
    """CuPy borrows PyTorch's running minimum."""
    if xp is cupy:
        return false_discovery_rates(torch, torch.as_tensor(p, device="cuda"))
    n = len(p)
    if xp is torch:
        ordered, order = p.sort(descending=True)
        rates = (n / (n + 1 - positions(n)) * ordered).cummin(0).values.clamp(max=1)
        return torch.empty_like(p).scatter_(0, order, rates)
    order = xp.argsort(p)
    rates = jax.lax.cummin(n / xp.arange(1, n + 1) * p[order], reverse=True)
    return xp.empty_like(p).at[order].set(xp.minimum(rates, 1))


def welch_tests(xp, x):
    a, b = x[:, :100], x[:, 100:]
    va, vb = (part.var(1) / 100 if xp is torch else part.var(1, ddof=1) / 100 for part in (a, b))
    statistic = (b.mean(1) - a.mean(1)) / xp.sqrt(va + vb)
    df = (va + vb) ** 2 / (va**2 / 99 + vb**2 / 99)
    return false_discovery_rates(xp, two_sided(xp, statistic, df))


@row("Welch tests with adjusted p-values, 1e6 x 200", *ARRAY_PEERS, check=weighted_magnitude)
def welch(peer):
    x = noise(10**6, 200)
    x[:, 100:] += noise(10**6)[:, None] ** 3
    return peer.bind(welch_tests, x)


def reweighted_step(xp, x, y, eta):
    mu = sigmoid(xp, eta)
    w = mu * (1 - mu)
    beta = xp.linalg.solve(x.T @ (x * w[:, None]), x.T @ (w * eta + y - mu))
    eta = x @ beta
    mu = sigmoid(xp, eta)
    return beta, eta, -2 * xp.log(xp.where(y == 1, mu, 1 - mu)).sum()


@row("glm.fit, binomial, 1e7 x 50", *ARRAY_PEERS, COMPILED_TORCH)
def glm_fit(peer):
    """With R's start and its test of convergence, but with no QR and no other result."""
    x = noise(10**7, 50)
    y = (x[:, :3].sum(1) + positions(len(x)).sin() > 0).double()
    step = peer.bind(reweighted_step, x, y)
    start = peer.array(torch.logit((y + 0.5) / 2))

    def run():
        eta, previous = start, float("inf")
        while True:
            beta, eta, deviance = step(eta)
            deviance = float(deviance)
            if abs(deviance - previous) / (abs(deviance) + 0.1) < 1e-8:
                return beta
            previous = deviance

    return run
