"""The picture of the spheres, and the gestures on it."""
