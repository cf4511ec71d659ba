"""Data that Carom reads at run time."""
