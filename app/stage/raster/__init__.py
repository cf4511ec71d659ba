"""Compiled drawing of spheres, strokes and ellipses into pixels."""
