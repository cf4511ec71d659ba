"""Compiled drawing. Pixels are 0xAARRGGBB; `nearness` is 1 / depth, and 0 where nothing is."""
