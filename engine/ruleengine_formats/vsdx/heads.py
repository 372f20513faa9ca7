"""Visio's 45 numbered line ends, in the model's words."""

from ruleengine import Head

_ARROWS: dict[Head, tuple[int, ...]] = {
    "none": (0,),
    "open": (1, 3, 7, 12, 43, 44, 45),
    "filled": (2, 4, 5, 6, 8, 13, 39),
    "hollow-triangle": (14, 15, 16, 17, 18, 19, 40),
    "hollow-diamond": (22,),
    "filled-circle": (10, 42),
    "hollow-circle": (20, 41),
    "one": (24,),
    "exactly-one": (25,),
    "many": (27,),
    "one-or-many": (28,),
    "zero-or-many": (29,),
    "zero-or-one": (30,),
}
_HEADS = {number: head for head, numbers in _ARROWS.items() for number in numbers}
ARROWHEADS = "open", "filled", "hollow-triangle"


def head_of(number: float) -> Head:
    return _HEADS.get(int(number), "other")
