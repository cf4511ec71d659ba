"""Motion that was recorded elsewhere: reading its table, and checking it."""
