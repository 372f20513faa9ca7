"""Comparing, scaffolding and measuring diagrams. No other part of the engine imports this."""
