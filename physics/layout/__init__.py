"""Where spheres may lie: finding overlaps, placing spheres, and clearing room for them."""
