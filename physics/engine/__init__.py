"""The Python side of the engine, which owns the kernel's arrays."""
