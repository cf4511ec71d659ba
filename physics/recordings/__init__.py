"""Motion that was recorded elsewhere, as read from its table."""
