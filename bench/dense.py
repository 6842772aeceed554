"""Lists all primes of complete random functions on one thread, from file to file, beside DenseQMC (DENSEQMC)."""

from __future__ import annotations

import random
import tempfile
from pathlib import Path

from harness import build, figure, measure, peer, print_header, print_row


def rows(path: Path, starts: str) -> int:
    with path.open() as lines:
        return sum(line[0] not in starts for line in lines)


def main() -> None:
    ours, theirs = build(), peer("DENSEQMC", "DenseQMC")
    print_header("Primes of complete functions", ["Inputs", "Primes", "Seconds", "MB", "DenseQMC", "MB", "Ratio"])
    for inputs in (16, 18, 20):
        with tempfile.TemporaryDirectory() as name:
            pla, plain, out = (Path(name) / file for file in ("in.pla", "in.txt", "out"))
            with pla.open("w") as first, plain.open("w") as second:
                print(f".i {inputs}\n.o 1", file=first)
                print(f"d {inputs}", file=second)
                rng = random.Random(inputs)
                for point in (f"{point:0{inputs}b}" for point in range(2**inputs) if rng.getrandbits(1)):
                    print(point, 1, file=first)
                    print(point, file=second)
            timing = measure([ours, "primes", pla, "--threads", "1", "-o", out])
            if timing is None:
                raise SystemExit("listing the primes failed")
            primes = rows(out, ".")
            other = measure([theirs, plain, out]) if theirs else None
            if other and rows(out, "p") != primes:
                raise SystemExit(f"the two programs disagree at {inputs} inputs")
            figures = [other.seconds, other.megabytes, other.seconds / timing.seconds] if other else [None] * 3
            print_row([inputs, f"{primes:,}", *map(figure, [timing.seconds, timing.megabytes, *figures])])


if __name__ == "__main__":
    main()
