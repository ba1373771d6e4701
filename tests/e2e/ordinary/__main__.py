"""Judges a range of seeds. From tests/e2e: DUET=../../build/duet python -m ordinary 0 1299 --jobs 16"""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from . import FAMILIES, case, family
from .judging import judge


def try_seed(options, seed):
    """Its status, and a line about it."""
    drawn = case(seed)
    flags = ["--backend", options.backend, *(f"--set={key}" for key in options.set)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.keep or scratch) / str(seed)
        folder.mkdir(parents=True, exist_ok=True)
        if options.write_only:
            drawn.setup.write(folder / "case.cfg")
            return "ok", str(folder / "case.cfg")
        verdict = judge(drawn, folder, flags)
    scales = drawn.setup.scales
    outcome = f"{verdict.status:7} {verdict.worst:8.3g} {verdict.steps:8} steps"
    return verdict.status, (
        f"{seed:4} {family(seed).__name__:18} {outcome} "
        f"{verdict.seconds:6.2f} s  {scales.fluid}, Re {scales.speed * scales.width / scales.nu:.2g}, "
        f"{'steady' if drawn.steady else drawn.signal.kind}{', gravity' * any(drawn.setup.gravity)}: "
        f"{verdict.detail}"
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m ordinary", description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int, nargs="?", help="the last seed, included (the first)")
    parser.add_argument("--jobs", type=int, default=1, help="cases at a time (1)")
    parser.add_argument("--family", choices=[each.__name__ for each in FAMILIES], help="only its seeds")
    parser.add_argument("--backend", default="cpu", help="for duet run (cpu)")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="for duet run")
    parser.add_argument("--keep", metavar="DIR", help="leave each case's files and results in DIR/SEED")
    parser.add_argument("--write-only", action="store_true", help="with --keep: run nothing")
    options = parser.parse_args()
    if options.write_only and not options.keep:
        parser.error("--write-only needs --keep")
    seeds = range(options.first, (options.first if options.last is None else options.last) + 1)
    seeds = [seed for seed in seeds if options.family in (None, family(seed).__name__)]
    if not seeds:
        parser.error("there are no such seeds")
    statuses = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for done in as_completed([pool.submit(try_seed, options, seed) for seed in seeds]):
            status, line = done.result()
            statuses[status] += 1
            print(line, flush=True)
    if not options.write_only:
        print(", ".join(f"{count} {status}" for status, count in statuses.most_common()))
    return int(statuses["ok"] < len(seeds))


if __name__ == "__main__":
    sys.exit(main())
