"""Finding each sphere's next event: the grid and the contact times."""
