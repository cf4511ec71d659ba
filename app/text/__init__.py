"""Numbers, names and formulas as people read them. Nothing here draws."""
