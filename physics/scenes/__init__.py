"""Scenes, their files, and finding room for spheres."""
