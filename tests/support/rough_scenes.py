"""Small scenes with friction, whose results are in the books."""

from pathlib import Path

GRIP, SKID = 0.2 * 9.81, 0.7 * 9.81  # m/s²; μg of the ball and of the cars

BOWLING = """dimensions = 1
box = [6]
ground = {friction = 0.2}
view = {trails = true, skids = true, grid = false}
sphere = [{mass = 7, radius = 0.11, position = [-2], velocity = [4.2]}]
"""
# The car slows from 25 to 20 m/s before the crash, and the wreck starts at 12 m/s.
CRASH = f"""dimensions = 1
stick = true
ground = {{friction = 0.7}}
view = {{skids = true}}
sphere = [
    {{look = "car", mass = 1500, radius = 2, position = [0], velocity = [25]}},
    {{look = "car", mass = 1000, radius = 2, position = [{112.5 / SKID + 4}]}},
]
"""
CURVE = """dimensions = 2
rolling_friction = 0.02
ground = {friction = 0.2}
sphere = [{mass = 1, radius = 0.1, position = [0, 0], velocity = [1, 0.5], spin = [-20, 5, 8]}]
"""


def bowled_angle(time):
    """Its spin grows at 5μg / 2r until it rolls, at 5/7 of its first speed."""
    sliding = min(time, 2 * 4.2 / (7 * GRIP))
    return -(1.25 * GRIP * sliding**2 + 3 * (time - sliding)) / 0.11


def written(text):
    Path("rough.toml").write_text("format = 3\n" + text, encoding="utf-8")
    return "rough.toml"
