"""How the formats for other programs name a file and a finding."""

import os
from pathlib import PurePath

from .._report import Violation


def relative(path: str, folder: str = os.curdir) -> str:
    """A path from a folder, with forward slashes; absolute if it is on another drive."""
    try:
        return PurePath(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return PurePath(os.path.abspath(path)).as_posix()


def checkout() -> str:
    """Where a CI server counts paths from, whichever folder the step runs in."""
    return os.environ.get("GITHUB_WORKSPACE") or os.curdir


def with_correction(finding: Violation) -> str:
    """A finding with its correction."""
    return f"{finding.message}; {finding.correction}" if finding.correction else finding.message
