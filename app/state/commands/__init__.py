"""What people do to the lab, each put together from edits."""
