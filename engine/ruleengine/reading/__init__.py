"""The public kit for readers and writers: text layout, XML, colours, unpacking and patching."""

from ..files.groupings import load_groupings
from ..files.loading import load

__all__ = ["load", "load_groupings"]
