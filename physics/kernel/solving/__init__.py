"""Solving many contacts at once, for hits and for heaps. docs/contact.md gives the terms and the equations."""
