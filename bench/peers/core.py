import cupy
import numpy

from .harness import report, seconds_of
from .saxpy import saxpy

x, y = cupy.ones(256), cupy.zeros(256)
n, a = numpy.int32(256), numpy.float64(2)
launches = 20000


def launch_all():
    for _ in range(launches):
        saxpy((1,), (256,), (n, a, x, y))


seconds = seconds_of(launch_all) / launches
report("Launch, 4 checked arguments", "CuPy", seconds, y.sum())

host = numpy.arange(1, 2**27 + 1) / 4
device = cupy.asarray(host)
report("1 GiB to the device", "CuPy", seconds_of(lambda: cupy.asarray(host)), device.sum())
report("1 GiB to a new vector", "CuPy", seconds_of(device.get), device.get().sum())
