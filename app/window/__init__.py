"""The window itself: launching it, its events, and its actions."""
