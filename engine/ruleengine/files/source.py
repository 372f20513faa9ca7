"""A file's bytes, with the name that they go by."""

import json
import os
import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from hashlib import sha256
from typing import Any

from attrs import field, frozen

from .. import limits
from .._problems import Refused
from .allowed_folders import require_allowed

TOO_LARGE = "input/too-large"
UNREAD = "input/unread"
"""The code of a problem that is listed, and fails nothing."""


@frozen(slots=False)
class Source:
    path: str
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Source":
        name = os.fspath(path)
        require_allowed(name)
        try:
            with open(name, "rb") as file:
                size = os.fstat(file.fileno()).st_size
                # A pipe has no size, so it is read up to the limit and one byte more.
                wanted = size or limits.FILE_BYTES + 1
                data = file.read(wanted) if size <= limits.FILE_BYTES else b""
        except (OSError, ValueError) as error:
            message = getattr(error, "strerror", None) or str(error)
            raise Refused.because("input/read", message, path=name) from None
        if max(size, len(data)) > limits.FILE_BYTES:
            message = f"the file is past the limit of {limits.FILE_BYTES >> 20} MiB"
            raise Refused.because(TOO_LARGE, message, "split it", path=name)
        return cls(name, data)

    @classmethod
    def of(cls, file: "File") -> "Source":
        if isinstance(file, Source):
            return file
        if isinstance(file, bytes | bytearray):
            return cls("", bytes(file))
        if isinstance(file, Mapping):
            try:
                return cls("", json.dumps(dict(file)).encode())
            except (TypeError, ValueError, RecursionError) as error:
                message, fix = f"not JSON data: {error}", "give only what `json.loads` would"
                raise Refused.because("input/json-parse", message, fix) from None
        if isinstance(file, str) and "\n" in file and not os.path.lexists(file):
            message, fix = "a str is taken for a path", "give a diagram's text as bytes"
            raise Refused.because("input/read", message, fix)
        return cls.read(file)

    @cached_property
    def sha256(self) -> str:
        return sha256(self.data).hexdigest()

    @cached_property
    def head(self) -> str:
        """The start of the file as text, good enough to tell its format by."""
        return self.lenient_text(16384)

    @property
    def is_own_output(self) -> bool:
        """It is a report, a baseline or a picture that this program wrote."""
        return bool(re.search(r'generator"? ?[:=] ?"ruleengine"', self.head[:200]))

    def lenient_text(self, size: int | None = None) -> str:
        """The file, or its first `size` bytes, as text in which a bad byte is no error."""
        return self.data[:size].decode(json.detect_encoding(self.data), "replace")

    def mentions(self, *words: str) -> bool:
        """Whether the file, which need not be valid text, holds every one of these words."""
        text = self.lenient_text()
        return all(word in text for word in words)

    def text(self) -> str:
        """The file as UTF-8, UTF-16 or UTF-32 text."""
        try:
            return self.data.decode(json.detect_encoding(self.data))
        except UnicodeDecodeError as error:
            message = f"byte {error.start} is not valid {error.encoding}"
            fix = "save the file as UTF-8"
            raise Refused.because("input/encoding", message, fix, path=self.path) from None

    def json(self) -> Any:
        limits.enforce_parts(self.data, {b",": 1, b"[": 1, b"{": 1})
        try:
            return json.loads(self.text(), object_pairs_hook=_each_key_once)
        except (ValueError, RecursionError) as error:
            raise self._unparsed("JSON", error) from None

    def toml(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text())
        except (ValueError, RecursionError) as error:
            raise self._unparsed("TOML", error) from None

    def document(self) -> Any:
        """The data of a file that may be JSON or TOML. No TOML document opens with a brace."""
        if not self.path.lower().endswith(".json") and not self.head.lstrip().startswith("{"):
            return self.toml()
        if not isinstance(data := self.json(), dict):
            raise Refused.because(
                "schema/type", "it must hold one object, in braces", path=self.path
            )
        return data

    def _unparsed(self, syntax: str, error: Exception) -> Refused:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        return Refused.because(
            f"input/{syntax.lower()}-parse",
            f"not valid {syntax}: {cause}",
            "mend the syntax there",
            path=self.path,
            line=getattr(error, "lineno", None),
        )


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Left to itself, the parser keeps a repeated key's last value and drops the others."""
    if len(data := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f'the key "{key:.40}" occurs twice in one object')
    return data


File = str | os.PathLike[str] | bytes | Mapping[str, Any] | Source
"""A path, a file's bytes, or its parsed JSON."""
