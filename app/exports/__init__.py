"""Tables, pictures and clips. Each export is a generator that yields its progress."""
