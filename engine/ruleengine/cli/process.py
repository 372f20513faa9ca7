"""The installed command's process. It is tuned here, since a library must leave it as it is."""

import atexit
import gc
import os
import sys
from typing import Any, NoReturn

from . import main


def run() -> int:
    # Starting BLAS threads and collecting young objects would each cost a fifth of a run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)  # So would looking for garbage on the way out.
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # The caller has closed it.
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    sys.excepthook = _crash
    return main()


def _crash(*error: Any) -> NoReturn:
    """Python would exit with 1, which says that the diagrams were judged."""
    sys.__excepthook__(*error)
    sys.exit(2)
