"""Runs the named areas. As a package, its random.py does not hide Python's own."""

import runpy
import sys

from .harness import release

for area in sys.argv[1:]:
    runpy.run_module(f"{__package__}.{area}")
    release()
