"""What rules ask for: outlines, routes and labels, each on a spatial index."""

from .._index import BoxIndex, Flags, Floats, Indices, Shapes, bounds_of, first_of_each

__all__ = ["BoxIndex", "Flags", "Floats", "Indices", "Shapes", "bounds_of", "first_of_each"]
