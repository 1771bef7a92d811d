"""The peers, behind the few calls in which they differ."""

from functools import partial

import cupy
import cupyx.scipy.special
import jax
import numpy
import torch

jax.config.update("jax_enable_x64", True)

DOUBLE = {"dtype": torch.float64, "device": "cuda"}


class Peer:
    """Work for a peer is a function whose first argument, xp, is the peer's module of arrays."""

    compiles = False

    def __init__(self, name):
        self.name = name

    def compile(self, work):
        return partial(work, self.xp)

    def bind(self, work, *tensors):
        """The work, ready to call, on the peer's own arrays of this data."""
        return partial(self.compile(work), *map(self.array, tensors))

    def wait(self, result=None):
        cupy.cuda.runtime.deviceSynchronize()


class CuPy(Peer):
    xp = cupy

    def array(self, tensor):
        return cupy.asarray(tensor)

    def upload(self, host):
        return cupy.asarray(host)

    def normal(self, *shape):
        return cupy.random.randn(*shape)

    def uniform(self, *shape):
        return cupy.random.rand(*shape)


class Torch(Peer):
    xp = torch

    def array(self, tensor):
        return tensor

    def upload(self, host):
        return torch.as_tensor(host, device="cuda")

    def normal(self, *shape):
        return torch.randn(shape, **DOUBLE)

    def uniform(self, *shape):
        return torch.rand(shape, **DOUBLE)


class CompiledTorch(Torch):
    """Its draws stay outside compiled work, where they would be floats converted to doubles."""

    compiles = True

    def compile(self, work):
        return partial(torch.compile(work, dynamic=False), torch)


class Jax(Peer):
    xp = jax.numpy
    compiles = True

    def array(self, tensor):
        return self.upload(tensor.cpu().numpy()).block_until_ready()

    def upload(self, host):
        return jax.device_put(host)

    def compile(self, work):
        return jax.jit(partial(work, self.xp))

    def bind_with_key(self, work, *tensors):
        return partial(self.bind(work, *tensors), jax.random.key(1))

    def wait(self, result=None):
        jax.block_until_ready(result)
        super().wait()


class Numba(Peer):
    """Its rows are kernels, in numba_kernels.py."""

    compiles = True


class Cores(Peer):
    """Its rows are C on all the host's cores, in cores.c."""


CUPY = CuPy("CuPy")
CUPY_GENERATOR = CuPy("CuPy's Generator")
CUPY_GRAPH = CuPy("CuPy's graph")
TORCH = Torch("PyTorch")
NUMBA = Numba("Numba")
COMPILED_TORCH = CompiledTorch("torch.compile")
JAX = Jax("JAX")
CORES = Cores("C on all cores")

# JAX goes last, since its pool gives nothing back.
PEERS = (CUPY, CUPY_GENERATOR, CUPY_GRAPH, TORCH, NUMBA, CORES, COMPILED_TORCH, JAX)
ARRAY_PEERS = (CUPY, TORCH, JAX)


def sigmoid(xp, x):
    if xp is torch:
        return torch.sigmoid(x)
    return cupyx.scipy.special.expit(x) if xp is cupy else jax.nn.sigmoid(x)


def sort(xp, x):
    return x.sort().values if xp is torch else xp.sort(x)


def median(xp, x):
    """Of each row, or of a vector."""
    if x.ndim == 1:
        return xp.median(x)
    return x.median(1).values if xp is torch else xp.median(x, axis=1)


def as_tensor(result):
    if isinstance(result, torch.Tensor):
        return result
    if hasattr(result, "copy_to_host"):
        result = result.copy_to_host()
    elif not isinstance(result, cupy.ndarray) or result.ndim == 0:
        result = numpy.array(result if numpy.ndim(result) else float(result))
    return torch.as_tensor(result, device="cuda")


def release():
    """Each library keeps a pool, which would starve the others."""
    cupy.get_default_memory_pool().free_all_blocks()
    torch.cuda.empty_cache()
