"""Pixels: the compiled rasteriser, text, icons and themes.

The stage and the widgets draw with it.
"""
