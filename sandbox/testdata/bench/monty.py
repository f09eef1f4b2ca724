"""Prints the wall milliseconds of a fresh Monty session and a trivial script."""

import time

from pydantic_monty import Monty  # type: ignore[import-not-found,unused-ignore]

RUNS = 500

with Monty() as pool:
    for run in range(-1, RUNS):
        if run == 0:  # the run before has started a worker
            started = time.perf_counter()
        with pool.checkout() as session:
            assert session.feed_run("1 + 1") == 2
    print((time.perf_counter() - started) * 1000 / RUNS)
