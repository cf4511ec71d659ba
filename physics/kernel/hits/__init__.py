"""Hits: deciding what a meeting is, responding to it, and recording it."""
