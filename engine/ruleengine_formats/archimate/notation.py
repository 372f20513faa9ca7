"""How Archi draws each kind of concept, where the file does not say."""

from functools import lru_cache

from ruleengine import Head

# The first entry with a word that starts the kind wins.
_FILLS = {
    "#FFFFB5": "Business Contract Representation Product",
    "#B5FFFF": "Application DataObject",
    "#C9E7B7": "Technology Infrastructure Node Device SystemSoftware Path Communication Network "
    "Artifact Equipment Facility DistributionNetwork Material",
    "#F5DEAA": "Resource Capability ValueStream CourseOfAction",
    "#CCCCFF": "Stakeholder Driver Assessment Goal Outcome Principle Requirement Constraint "
    "Meaning Value",
    "#FFE0E0": "WorkPackage Deliverable ImplementationEvent Plateau Gap",
    "#EDCFE2": "Location",
    "#FFFFFF": "Grouping Note",
    "#D2D7D7": "Group",
    "#DCEBEB": "Reference",
}
BOXY_SYMBOLS = frozenset(
    {"Grouping", "BusinessObject", "Contract", "Representation", "Product", "DataObject"}
    | {"Deliverable", "ApplicationComponent", "Artifact", "Device", "Node"}
)
"""The concepts whose symbol fills its box."""
SWAPPED_FIGURES = BOXY_SYMBOLS | {"Meaning", "Value"}
"""Before Archi 5 their first figure was the symbol, and their second the box with an icon."""
_HEADS: dict[str, tuple[Head, Head]] = {
    "Composition": ("filled-diamond", "none"),
    "Aggregation": ("hollow-diamond", "none"),
    "Assignment": ("filled-circle", "filled"),
    **dict.fromkeys(("Realization", "Realisation"), ("none", "hollow-triangle")),
    **dict.fromkeys(("Specialization", "Specialisation"), ("none", "hollow-triangle")),
    **dict.fromkeys(("Triggering", "Flow"), ("none", "filled")),
}
_DASHED = ("Access", "Flow", "Influence", "Realization", "Realisation")


@lru_cache(maxsize=256)
def fill(kind: str) -> str | None:
    fits = (color for color, kinds in _FILLS.items() if kind.startswith(tuple(kinds.split())))
    return next(fits, None)


def is_dashed(relationship: str) -> bool:
    return relationship.startswith(_DASHED)


def heads(relationship: str, access: str | None, directed: bool) -> tuple[bool, bool]:
    """Whether a relationship points at its source, and at its target."""
    if relationship.startswith("Access"):
        return access in ("Read", "ReadWrite"), access not in ("Read", "Access")
    return False, directed or not relationship.startswith(("Association", "Line"))


def drawn_heads(relationship: str, points_at: tuple[bool, bool]) -> tuple[Head, Head]:
    """What is drawn at its source and its target. A diamond marks the whole, at the source."""
    source: Head = "open" if points_at[0] else "none"
    target: Head = "open" if points_at[1] else "none"
    return _HEADS.get(relationship.removesuffix("Relationship"), (source, target))
