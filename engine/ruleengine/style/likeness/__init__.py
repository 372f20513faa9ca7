"""How alike diagrams are, and which template suits a request.

`fingerprint` sums a file up, and `score` compares two fingerprints. A `library` holds references,
which `retrieval` ranks for a request. `relabelling` makes a template one's own, and `evaluation`
finds the holes in a library.
"""
