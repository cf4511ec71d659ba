"""Whether the kernels for ties can be used without compiling them a second time."""

import threading

# Clear only while another process compiles them, which is in the first minute of the window's first launch.
TIES_READY = threading.Event()
TIES_READY.set()
