"""Rules that are written in TOML, with conditions in CEL. Imported only when one is defined."""
