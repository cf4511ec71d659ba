"""`carom check` on long recordings. Peak memory is read as Linux reports it."""

import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

from app.exports.tables import export_run
from physics import World
from tests.benchmarks.timing import row, seconds
from tests.support.worlds import gas

_CHECK = """
import sys
from app.cli.main import main
assert main(sys.argv[1:]) == 0
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""


def long_recordings():
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for samples in (2, 250, 1000):  # the first only warms the compiler's cache
            world, path = World(**gas(1000, packing=0.1)), Path(folder, "states.csv")
            deque(export_run(world, world.advance_to, (samples - 1) / 120, trajectory=path, rate=120))
            command = [sys.executable, "-c", _CHECK, "check", path, "--box", "{},{}".format(*world.box)]
            output = []
            spent = seconds(lambda c=command, o=output: o.append(subprocess.run(c, capture_output=True, check=True)))
            results.append((spent, float(output[0].stdout.split()[-1])))
    _, (quarter, quarter_memory), (whole, memory) = results
    yield row("Checking 1,000,000 rows", f"{whole:.1f} s, {memory:.0f} MB", "about 10 s", whole <= 11)
    growth = whole / quarter, memory / quarter_memory
    yield row(
        "The same against 250,000 rows",
        "{:.1f}× the time, {:.1f}× the memory".format(*growth),
        "≤ 4×",
        max(growth) <= 4,
    )


BENCHMARKS = (long_recordings,)
