"""What rules ask for: outlines, routes and labels, each on a spatial index."""

from .._index import BoxIndex, Flags, Floats, Indices, Shapes, bounds_of

__all__ = ["BoxIndex", "Flags", "Floats", "Indices", "Shapes", "bounds_of"]
