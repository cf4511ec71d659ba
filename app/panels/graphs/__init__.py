"""The pages of the Graphs tab. Each draws into a rectangle, and returns the y below it."""
