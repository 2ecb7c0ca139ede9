"""Settings of the interpreter that make a short-lived process cheaper. Call `tune` before the heavy imports."""

import atexit
import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def tune() -> None:
    # Imports make many objects that stay, and the collector would go over them again and again, and once more at exit.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Pydantic would read the metadata of every installed package to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # NumPy would start a thread for each core, and they spin while they wait for work that is never shared.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # httpx loads its own command line, with rich and pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
