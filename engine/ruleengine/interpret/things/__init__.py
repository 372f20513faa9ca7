"""Which cells make one thing, what it is called, and which things each link joins.

The default rules judge cells, so none of this runs until a rule asks for `Things`.
"""
