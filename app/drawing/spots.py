"""How a ball's spots look, on the stage and on the students' page."""

import numpy as np

from app.drawing.theme import contrast

# At the corners of a tetrahedron, so that one is always in sight, and a turn about z leaves the number clear
WAYS = np.array([[1, 1, 1], [-1, -1, 1], [1, -1, -1], [-1, 1, -1]]) / np.sqrt(3)
SIZE = 0.38  # rad
ALPHA = 0.42


def color_on(ball: int) -> int:
    return 0x000000 if contrast(ball, 0x000000) > 3 else 0xFFFFFF
