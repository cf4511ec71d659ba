"""What the lab knows and does. Nothing here draws."""
