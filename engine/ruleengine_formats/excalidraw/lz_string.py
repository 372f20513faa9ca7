"""LZ-String's base64 form. The libraries for it cannot stop at a limit on expanded size."""

import base64

from ruleengine import limits

_BYTE, _WORD, _END = range(3)


def expand(text: str) -> str:
    """Raises `ValueError` if the text is damaged."""
    digits = "".join(text.split()).rstrip("=")
    # Every digit's six bits count, so the last group is filled with zeros and not with padding.
    bits = _Bits(base64.b64decode(digits + "A" * (-len(digits) % 4), validate=True))
    phrases = [""] * 3  # The first three codes are commands.
    output: list[str] = []
    size = 0
    while (code := bits.take(len(phrases).bit_length())) != _END:
        if code in (_BYTE, _WORD):
            phrase = chr(bits.take(8 if code == _BYTE else 16))
            phrases.append(phrase)
        elif code < len(phrases):
            phrase = phrases[code]
        elif code == len(phrases) and output:
            phrase = output[-1] + output[-1][0]
        else:
            raise ValueError("compressed data is corrupt")
        if output:
            phrases.append(output[-1] + phrase[0])
        output.append(phrase)
        size += len(phrase)
        limits.enforce(size, limits.EXPANDED_BYTES, "the expanded size in bytes")
    # The phrases are UTF-16 code units, so an emoji arrives as two halves.
    return "".join(output).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Bits:
    """Numbers that are written with their lowest bit first."""

    _MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data.translate(self._MIRRORED), 0

    def take(self, count: int) -> int:
        start, skip = divmod(self._at, 8)
        self._at += count
        if self._at > 8 * len(self._data):
            raise ValueError("compressed data is cut short")
        return int.from_bytes(self._data[start : start + 5], "little") >> skip & (1 << count) - 1
