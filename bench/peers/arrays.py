import cupy
import torch

from .harness import report, seconds_of

n = 2**27


def ramp(step):
    return cupy.arange(1, n + 1, dtype=cupy.float64) * step % 1


def chain(library, x, y):
    return library.exp(-0.5 * (x - y) ** 2) * 2 + y


def squares(x, y):
    return ((x - y) ** 2).sum()


def compare(peer, library, x, y, sort, chain=chain, squares=squares):
    def small_sums():
        for _ in range(2000):
            squares(a, b).item()

    a, b = x[:1000], y[:1000]
    seconds = seconds_of(lambda: chain(library, x, y))
    report("exp(-0.5*(x-y)^2)*2+y, 2^27", peer, seconds, chain(library, x, y).sum())
    report("sum((x-y)^2), 2^27", peer, seconds_of(lambda: squares(x, y).item()), squares(x, y))
    report("sum((x-y)^2), 1,000, to the host", peer, seconds_of(small_sums) / 2000, squares(a, b))
    if sort:
        report("sort, 2^27", peer, seconds_of(lambda: sort(x)), (sort(x) * y).sum())


x, y = ramp(0.6180339887), ramp(0.4142135623)
compare("CuPy", cupy, x, y, cupy.sort)
x, y = torch.from_dlpack(x), torch.from_dlpack(y)
compare("PyTorch", torch, x, y, lambda x: x.sort().values)
compiled = [torch.compile(work, dynamic=False) for work in (chain, squares)]
compare("torch.compile", torch, x, y, None, *compiled)
