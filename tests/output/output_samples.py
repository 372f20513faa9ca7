"""Diagrams for the tests of outputs."""

from pathlib import Path

from helpers import native
from ruleengine.testing import element, sketch

HOSTILE = (
    '</script><img src="x.png">&amp; ]]> <!-- \n::error::x\r##[error]y %0A '
    "\x1b[2J\0\u202e\ud800\uffff {0} [a](b) [[ATTACHMENT|f]]"
)
PHONE = {"width": 375, "height": 553}


def tidy():
    return sketch(a=(0, 0, 90, 40), b=(200, 0, 90, 40))


def crossed(*parts, x=0, **more):
    """`a` and `b` overlap."""
    return sketch(*parts, a=element(x, 0, 90, 40, line=7), b=(x + 50, 20, 90, 40), **more)


def many_overlaps(name):
    """More findings than a window shows."""
    boxes = {f"n{n}": (n % 2 * 50, n // 2 * 200 + n % 2 * 20, 90 + n, 40) for n in range(40)}
    return sketch({"name": name}, **boxes)


def hostile():
    # Findings shorten a name but not an id, so only `a` has one.
    a, b = element(0, 0, 90, 40, name=HOSTILE), element(50, 20, 90, 40, id=HOSTILE, name="")
    return sketch({"name": HOSTILE, "unstated": frozenset()}, a=a, b=b)


def save(path, *diagrams):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(native(*diagrams))
