"""Finding each sphere's next event: the grid, the contact times and the queue."""
