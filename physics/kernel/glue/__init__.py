"""Glued bodies: how they turn, where their spheres are, and how two become one."""
