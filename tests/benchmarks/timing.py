"""Timing two things against each other within one run."""

import statistics
import time

FRAME = 1 / 60


def seconds(work, repeats=1):
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


def interleaved(*contenders, rounds=7):
    """The median time of each (work, repeats), taking turns so that all meet the same noise."""
    times = [[seconds(work, repeats) for work, repeats in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def row(measure, result, target, holds):
    verdict = "" if holds is None else "yes" if holds else "NO"
    print(f"| {measure} | {result} | {target} | {verdict} |", flush=True)
    return holds is not False
