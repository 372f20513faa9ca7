"""Replacing a file so that a reader finds the old one or the new one, and never a part."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from .._problems import Refused
from .source import Source


def replace(source: Source, data: bytes) -> None:
    """Give new bytes to the file that `source` was read from. Its mode and symbolic links stay.

    Raises:
        Refused: It cannot be written, or it has changed since it was read. It is then untouched.
    """
    try:
        _replace(Path(source.path).resolve(strict=True), source, data)
    except OSError as error:
        message = f"not written: {error.strerror or error}"
        raise Refused.because("output/write", message, path=source.path) from None


def _replace(file: Path, source: Source, data: bytes) -> None:
    status = file.stat()
    # Renaming would get round the file's own protection.
    if not (file.is_file() and status.st_mode & 0o222 and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only, or no ordinary file")
    handle, temporary = tempfile.mkstemp(".tmp", ".ruleengine-", file.parent)
    try:
        with open(handle, "wb") as new:
            _inherit(temporary, file, status)
            new.write(data)
            new.flush()
            os.fsync(new.fileno())
        # Under another of its names, it may just have been given these very bytes.
        if file.read_bytes() not in (source.data, data):
            message = "not written: it changed while it was being fixed"
            raise Refused.because("output/changed", message, "fix it again", path=source.path)
        os.replace(temporary, file)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _inherit(temporary: str, file: Path, status: os.stat_result) -> None:
    """Take on the owner, mode and extended attributes. Access lists are among those, on Linux."""
    with suppress(AttributeError, OSError):
        os.chown(temporary, -1, status.st_gid)  # Any member may give a file to its group,
        os.chown(temporary, status.st_uid, -1)  # but only root may give it to another user.
    shutil.copystat(file, temporary)  # The times too, which the writing then brings up to date.
