"""The public kit for repairs: placing boxes, routing links and placing labels."""
