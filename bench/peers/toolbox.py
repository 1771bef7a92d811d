import cupy
import numpy

from .harness import report, seconds_of
from .saxpy import saxpy

x, y = cupy.ones(256), cupy.zeros(256)
n, factors = numpy.int32(256), list(numpy.arange(1.0, 101.0))
rounds = 200


def launch_all():
    for a in factors:
        saxpy((1,), (256,), (n, a, x, y))


def time_rounds(peer, run):
    def run_rounds():
        for _ in range(rounds):
            run()

    y.fill(0)
    report("100 small kernels as a graph", peer, seconds_of(run_rounds) / rounds, y.sum())


# The target is against launches one by one.
time_rounds("CuPy", launch_all)

with cupy.cuda.Stream(non_blocking=True) as stream:
    stream.begin_capture()
    launch_all()
    graph = stream.end_capture()
time_rounds("CuPy's graph", graph.launch)
