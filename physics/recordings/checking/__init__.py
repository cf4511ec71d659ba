"""Checking another engine's recording against the exact law. docs/checking.md gives the method."""
