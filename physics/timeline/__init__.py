"""A run over time: its history, its contacts, and what is about to happen."""
