"""Zip files: reading them within the limits, and changing some entries while the rest stay."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from copy import copy

from .. import limits
from .._problems import Refused
from .signatures import ZIP

_ENCRYPTED = 0x1  # A bit of an entry's flags.
_DIRECTORY_RECORD = b"PK\1\2"
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Zip:
    """An entry is expanded only when it is read. All that is read counts towards one limit."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._expanded = limits.Tally(limits.EXPANDED_BYTES, "the expanded size in bytes")
        limits.enforce(data.count(_DIRECTORY_RECORD), limits.ITEMS, "the number of files in a zip")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _FAULTS:
            cause = "is cut short or damaged" if data.startswith(ZIP) else "has no zip header"
            raise _damaged(f"the zip {cause}, so its files cannot be listed") from None

    @property
    def names(self) -> list[str]:
        return self._archive.namelist()

    def read(self, name: str) -> bytes:
        """The bytes of one of `names`."""
        entry = self._archive.getinfo(name)
        if entry.flag_bits & _ENCRYPTED:
            message, fix = "the zip is password-protected", "save a copy without the password"
            raise Refused.because("input/encrypted", message, fix)
        # Only deflate is expanded a piece at a time, so that a false size does no harm.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _damaged(f"{name} is compressed with another method than deflate")
        self._expanded.add(entry.file_size)
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size + 1)
        except _FAULTS as error:
            raise _damaged(f"{name} in the zip is damaged: {error}") from None

    def changed_since(self, old: "Zip") -> list[str]:
        """The names of the entries whose checksum is not what it was."""
        before = {entry.filename: entry.CRC for entry in old._archive.infolist()}
        entries = self._archive.infolist()
        return [each.filename for each in entries if before.get(each.filename) != each.CRC]

    def rewritten(self, changed: Mapping[str, bytes]) -> bytes:
        """The zip with new content for these entries. The others are copied, still compressed."""
        if not changed:
            return self._data
        entries = sorted(self._archive.infolist(), key=lambda entry: entry.header_offset)
        ends = [*(entry.header_offset for entry in entries[1:]), self._archive.start_dir]
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
            new.comment = self._archive.comment
            for old, end in zip(entries, ends, strict=True):
                entry = copy(old)
                if entry.filename in changed:
                    new.writestr(entry, changed[entry.filename])
                    continue
                # zipfile cannot copy an entry without expanding it, but lists one that is there.
                entry.header_offset = packed.tell()
                packed.write(self._data[old.header_offset : end])
                new.filelist.append(entry)
                new.start_dir = packed.tell()
        return packed.getvalue()


def _damaged(message: str) -> Refused:
    return Refused.because("input/damaged", message, "copy or save the file again")
