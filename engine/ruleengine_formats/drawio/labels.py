"""A cell's label: its plain text, and where and how that is set."""

from collections.abc import Mapping
from typing import NamedTuple

from ruleengine import Box, Lettering

from .cells import Cell
from .pages import Page


class Label(NamedTuple):
    name: str = ""
    box: Box | None = None
    lettering: Lettering = Lettering()
    style: Mapping[str, str] = {}
    """What its markup adds to the item's style: `label-colors` and `label-fonts`."""


def label_of(cell: Cell, page: Page) -> Label:
    return Label(cell.value)
