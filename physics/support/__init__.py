"""What every other part needs: array types, validation, messages, safe writing and compiling."""
