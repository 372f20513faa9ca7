"""What edits do to a diagram: the public kit for writers and repairs.

A `draft` is a diagram with edits made, and `following`, `ends` and `lanes` say what an edit carries
along. A writer gets the outcome as a `revision`. A repair searches a `board`, which is a draft with
a spatial index, within a `budget` of work, and must keep the `promises`.
"""
