"""The whole jobs of other areas again, under JAX's jit alone."""

from . import models, simulations
from .harness import row
from .libraries import JAX

row("Replayed EM, 1e5 x 8, 100 steps", JAX)(models.mixture_em)
row("Replayed HMC, 1000 x 25, 1,024 chains, 100 x 10 steps", JAX)(simulations.hmc)
row("Replayed k-means step, 1e6 x 32, 64 centres", JAX)(models.kmeans)
row("Replayed logistic regression, 1e6 x 200", JAX)(models.resident_logistic)
