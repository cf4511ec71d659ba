"""What opens over the window and takes all input until it is answered."""
