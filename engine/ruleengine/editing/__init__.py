"""What edits do to a diagram: the public kit for writers and repairs.

A `Draft` is a diagram with edits applied. An edit also moves other things: labels and routes
(`following`), the ends of links (`ends`), and the other lanes of a pool (`lanes`).

A writer gets the outcome as a `Revision`. A repair searches a `Board`, which is a draft with a
spatial index. Its work is limited by a `Budget`, and its edits must keep the `promises`.
"""
