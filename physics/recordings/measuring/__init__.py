"""Measuring real hits from noisy positions."""
