"""Lasting contact: collecting a heap, and solving its contacts together."""
