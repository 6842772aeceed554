"""The installed Python package beside the Rust calls that it wraps, and beside SymPy and setqca if installed."""

from __future__ import annotations

import importlib
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ccubes
import numpy as np
import pandas as pd
import polars as pl
from ccubes import qca
from harness import SHARED, build, figure, measure, print_header, print_row, run_once

WORD = 2**64
PEER_LIMIT_SECONDS = 10
#: Rust and Python take turns this many times, so that both meet the same state of the machine.
ROUNDS = 5


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peer_module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{name} is left out: it is not installed.", file=sys.stderr)
        return None


def compare(name: str, call: Callable[[], ccubes.Solution], rust_input: str | Path, repeats: int) -> None:
    timer, rust, framed, python = build("time_calls"), [], [], []
    for _ in range(ROUNDS):
        timing = run_once([timer, str(repeats), rust_input], 600)
        if timing is None or int(timing.stdout.split()[1]) != call().size:
            raise SystemExit(f"{name}: Rust and Python disagree")
        rust.append(float(timing.stdout.split()[0]))
        framed.append(float(timing.stdout.split()[2]))
        python.append(median_seconds(call, repeats))
    theirs, after, ours = map(statistics.median, (rust, framed, python))
    figures = (figure(1e6 * seconds) for seconds in (after, theirs, ours, ours - theirs))
    print_row([name, *figures, f"{ours / theirs - 1:.0%}"])


def planted(cells: Any) -> Any:
    """An outcome of two terms over the first five columns."""
    return cells[:, 0] & cells[:, 1] | cells[:, 2] & (1 - cells[:, 3]) & cells[:, 4]


def overhead() -> None:
    print_header(
        "Over the Rust call", ["Input", "Rust from a Frame, µs", "Rust, µs", "Python, µs", "Added, µs", "Added"]
    )
    compare("3 strings", partial(ccubes.minimize, on=["101", "111"], off=["000"]), "tiny", 20_000)
    cells = np.random.default_rng(1).integers(0, 2, (100_000, 30))
    columns = {f"x{column}": cells[:, column].copy() for column in range(30)}
    columns["Y"] = planted(cells)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.csv"
        pl.DataFrame(columns).write_csv(path)
        frames: dict[str, Any] = {"pandas": pd.DataFrame(columns), "polars": pl.DataFrame(columns)}
        for name, frame in frames.items():
            compare(f"100,000 x 30, {name}", partial(ccubes.minimize, frame, outcome="Y"), path, 7)


def dense_function(inputs: int) -> list[int]:
    """The ON minterms of a random function: the top bits of SplitMix64, started at the number of inputs."""
    minterms = []
    for minterm in range(2**inputs):
        mixed = (inputs + (minterm + 1) * 0x9E3779B97F4A7C15) % WORD
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % WORD
        minterms += [minterm] * ((mixed ^ mixed >> 27) * 0x94D049BB133111EB % WORD >> 63)
    return minterms


def race(name: str, ours: Callable[[], int], theirs: Callable[[], int] | None, repeats: int) -> None:
    """Both calls return the number of terms in their first cover. A peer is stopped at the limit."""
    our_seconds, cells = median_seconds(ours, 200), ["-", "-"]
    sizes: list[int] = []
    if theirs:
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(PEER_LIMIT_SECONDS)
        try:
            mark, seconds = "", median_seconds(lambda: sizes.append(theirs()), repeats)
        except KeyboardInterrupt:
            if signal.alarm(0):
                raise
            mark, seconds = "over ", PEER_LIMIT_SECONDS
        signal.alarm(0)
        cells = [mark + figure(value) for value in (seconds * 1e3, seconds / our_seconds)]
    print_row([name, ours(), sizes[0] if sizes else "-", figure(our_seconds * 1e3), *cells])


def peers() -> None:
    sympy, setqca, minterms = peer_module("sympy"), peer_module("setqca"), dense_function(8)
    print_header("Beside other packages", ["Job", "Our terms", "Their terms", "ccubes, ms", "Peer, ms", "Ratio"])

    def sop_form() -> int:
        sympy.core.cache.clear_cache()
        return len(sympy.SOPform(sympy.symbols("A:H"), minterms).args)

    race("8 inputs, SymPy", lambda: len(ccubes.minimize(on=minterms, inputs=8).terms), sympy and sop_form, 5)

    def analyse(frame: pd.DataFrame) -> int:
        table = qca.truth_table(frame, outcome="Y")
        first = [solve(table).models[0] for solve in (qca.conservative, qca.parsimonious)]
        return len(first[1].terms)

    def fit(frame: pd.DataFrame) -> int:
        result = setqca.CSQCA().fit(frame, outcome="Y", conditions=list(frame.columns[:-1]))
        return len(result.parsimonious[0].boolean.implicants)

    folder, cells = SHARED / "qca" / "bench", np.random.default_rng(1).integers(0, 2, (2000, 10))
    frames = {name: pd.read_csv(folder / f"{name}.csv", index_col=0) for name in ("planted_k10_n060", "noise_k10_n060")}
    frames["2,000 cases"] = pd.DataFrame(cells, columns=list("ABCDEFGHIJ")).assign(Y=planted(cells))
    for name, frame in frames.items():
        race(f"{name}, setqca", partial(analyse, frame), setqca and partial(fit, frame), 1)


def interrupt_seconds(call: Callable[[], object], after: float) -> float:
    """The time from SIGINT to KeyboardInterrupt."""
    sent = []

    def send() -> None:
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(after, send).start()
    try:
        call()
    except KeyboardInterrupt:
        return time.perf_counter() - sent[0]
    raise SystemExit("a run ended before it was interrupted")


def manners() -> None:
    print_header("Waiting", ["For", "ms"])
    bare, loaded = (measure([sys.executable, "-c", source]) for source in ("", "import ccubes"))
    print_row(["import ccubes", figure(1e3 * (loaded.seconds - bare.seconds) if bare and loaded else None)])
    cells = np.random.default_rng(1).integers(0, 2, (300, 120))
    table = ccubes.table(on=cells[:150], off=cells[150:])
    calls: dict[str, Callable[[], object]] = {
        "count_primes": partial(ccubes.count_primes, table, progress=False),
        "minimize": partial(ccubes.minimize, table, effort="exact", progress=False),
    }
    for name, call in calls.items():
        worst = max(interrupt_seconds(call, 0.013 * 1.8**step) for step in range(10))
        print_row([f"Ctrl-C in {name}, worst of 10", figure(1e3 * worst)])
    primes = ccubes.primes(on=cells[:30, :40], off=cells[30:60, :40])
    print_row([f"iterating over {len(primes):,} primes", figure(1e3 * median_seconds(lambda: all(primes), 1))])


if __name__ == "__main__":
    for part in (overhead, peers, manners):
        if sys.argv[1:2] in ([], [part.__name__]):
            part()
