"""The panel on the right. Each kind of source has its own, and `kinds` says which."""
