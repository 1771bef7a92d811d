"""Derivatives by JAX. Its parameters and results stay on the device, though cudar's are on the host."""

import math

import jax
import jax.numpy as jnp
import torch

from .data import noise, positions
from .harness import row
from .libraries import DOUBLE, JAX
from .models import logistic_data
from .simulations import hmc_step, markov_chains


def logistic_loss(b, x, y):
    eta = x @ b
    return (jnp.log1p(jnp.exp(eta)) - y * eta).sum()


def coefficients(count):
    return jnp.sin(jnp.arange(1.0, count + 1)) / 10


@row("Logistic value and gradient, 1e6 x 200", JAX)
def logistic(peer):
    both = jax.jit(lambda *given: jax.value_and_grad(logistic_loss)(*given)[::-1])
    b, (x, y) = coefficients(200), map(peer.array, logistic_data())
    return lambda: both(b, x, y)


@row("Logistic Hessian, 1e6 x 20", JAX)
def logistic_hessian(peer):
    curvature = jax.jit(jax.hessian(logistic_loss))
    b, x, y = coefficients(20), peer.array(noise(10**6, 20)), peer.array(logistic_data()[1])
    return lambda: curvature(b, x, y)


def process_loss(theta, points, y):
    distances = jnp.sqrt(((points[:, None] - points[None]) ** 2).sum(2))
    covariance = theta[0] * jnp.exp(-distances / theta[1]) + theta[2] * jnp.eye(len(y))
    lower = jnp.linalg.cholesky(covariance)
    z = jax.scipy.linalg.solve_triangular(lower, y, lower=True)
    return z @ z / 2 + jnp.log(lower.diagonal()).sum()


@row("Gaussian-process gradient, 8,192 points", JAX)
def process_gradient(peer):
    slope, theta, points = jax.jit(jax.grad(process_loss)), jnp.array([1, 0.2, 0.1]), noise(8192, 2)
    points, heights = peer.array(points), peer.array((6 * points[:, 0]).sin() + points[:, 1])
    return lambda: slope(theta, points, heights)


@row("HMC by cuda_grad(), 1000 x 25, 1,024 chains, 100 x 10 steps", JAX)
def hmc(peer):
    def step(*given):
        return hmc_step(*given, gradient_by=jax.grad)

    x = math.sqrt(12) * noise(1000, 25)
    y = (x[:, 0] + positions(len(x)).sin() > 0).double()
    return markov_chains(peer, step, 100, torch.zeros(1024, 25, **DOUBLE), x, y)
