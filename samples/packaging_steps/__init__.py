"""The steps of samples/package."""
