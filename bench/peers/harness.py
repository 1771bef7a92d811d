"""Times the peers as harness.R times cudar, and prints a row for it to read."""

import gc
import statistics
import time

import cupy
import torch


def release():
    """Each library keeps a pool, which would starve the other."""
    gc.collect()
    cupy.get_default_memory_pool().free_all_blocks()
    torch.cuda.empty_cache()


def seconds_of(run, times=9):
    gc.collect()

    def once():
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        result = run()
        cupy.cuda.runtime.deviceSynchronize()
        elapsed = time.perf_counter() - start
        del result
        return elapsed

    once()
    return statistics.median(once() for _ in range(times))


def report(name, peer, seconds, check):
    print(name, peer, seconds, float(check), sep="\t", flush=True)
