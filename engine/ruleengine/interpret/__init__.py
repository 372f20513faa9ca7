"""What a picture implies where its file does not say: see docs/interpretation.md."""
