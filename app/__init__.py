"""The Carom window and command line."""
