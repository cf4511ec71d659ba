"""The window itself: launching it, and its events."""
