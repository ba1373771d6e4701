"""Prints the tables of docs/clusters.md and docs/sweeps.md. Timings need a quiet machine.

Flags that it does not know, such as --backend cuda, go to Duet.
"""

import argparse
import json
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
STEPPED_BYTES = 18 * 4  # flow and scalar, in single precision
ROW_SUM_BYTES, SAMPLE_STEPS = 128, 500
MODELLED = (  # GPUs, nx, ny
    (8, 8192, 8 * 8192),
    (8, 23168, 23168),
    (8, 8192, 8192),
    (512, 8192, 512 * 8192),
    (512, 185344, 185344),
    (512, 32768, 32768),
)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


@dataclass
class Machine:
    program: str
    launcher: list[str]
    flags: list[str]

    def call(self, ranks: int, *arguments: object, wrapper: tuple[str, ...] = ()) -> str:
        launcher = [*self.launcher, "-n", str(ranks)] if ranks > 1 else []
        command = [*launcher, *wrapper, self.program, *map(str, arguments), *self.flags]
        process = subprocess.run(command, capture_output=True, text=True)
        if process.returncode != 0:
            sys.exit(f"{shlex.join(command)} failed:\n{process.stderr}")
        return process.stdout

    def bench(self, ranks: int, threads: int, nx: int, ny: int) -> dict[str, Any]:
        rows: list[dict[str, Any]] = json.loads(
            self.call(ranks, "bench", "--json", "--sizes", f"{nx}x{ny}", "--threads", threads)
        )
        return rows[0]


def median_of(runs: list[dict[str, Any]], key: str) -> float:
    return statistics.median(float(run[key]) for run in runs)


def ranks_against_threads(machine: Machine, options: argparse.Namespace) -> None:
    """The two take turns, so that other work on the machine slows both alike."""
    count, side = options.ranks or 2, options.size or 4096
    print_row(f"1 process of {count} threads, MLUPS", f"{count} ranks of 1 thread", "Ratio")
    ratios = []
    for _ in range(options.repeats):
        threads = machine.bench(1, count, side, side)["mlups"]
        ranks = machine.bench(count, 1, side, side)["mlups"]
        ratios.append(ranks / threads)
        print_row(f"{threads:.0f}", f"{ranks:.0f}", f"{ratios[-1]:.2f}")
    print_row("median", "", f"{statistics.median(ratios):.2f}")


def rank_counts(most: int) -> list[int]:
    return sorted({most, *(2**power for power in range(most.bit_length()))})


def weak_scaling(machine: Machine, options: argparse.Namespace) -> None:
    """Each rank has one thread and a square of cells."""
    side = options.size or 2048
    runs: dict[int, list[dict[str, Any]]] = {
        count: [] for count in rank_counts(options.ranks or len(os.sched_getaffinity(0)))
    }
    for repeat in range(1, options.repeats + 1):
        for count, done in runs.items():
            done.append(machine.bench(count, 1, side, side * count))
            print(f"round {repeat}, -n {count}: {done[-1]['mlups']:.0f} MLUPS", file=sys.stderr)
    print_row("Ranks", "MLUPS", "Efficiency", "Copy, GB/s", "x roofline", "Pass, ms", "Halo swap, ms")
    for count, done in runs.items():
        mlups = median_of(done, "mlups")
        print_row(
            count,
            f"{mlups:.0f}",
            f"{mlups / count / median_of(runs[1], 'mlups'):.0%}",
            f"{median_of(done, 'copy_gb_per_s'):.1f}",
            f"{mlups / median_of(done, 'roofline_mlups'):.2f}",
            f"{1e-3 * side * side * count * median_of(done, 'steps_per_pass') / mlups:.3g}",
            f"{1e3 * median_of(done, 'halo_seconds'):.3g}" if count > 1 else "",
        )


def peak_memory(machine: Machine, options: argparse.Namespace) -> None:
    """Of a run that writes frames and checkpoints on its way, and draws its last frame."""
    side = options.size or 4096
    print_row("Ranks", "Rank 0, MiB", "The largest other", "That times the ranks, in bytes a cell")
    for count in rank_counts(options.ranks or 8):
        with tempfile.TemporaryDirectory() as folder:
            case = Path(folder, "case.cfg")
            case.write_text(
                f"lattice = {{ size = [{side}, {side}]; }}; scalar = {{ diffusivity = 0.02; }};"
                "flow = { viscosity = 0.1; acceleration = [1e-6, 0]; };"
                "run = { steps = 20; }; output = { every = 10; }; checkpoint = { every = 10; };"
            )
            wrapper = sys.executable, __file__, "wrap", folder
            machine.call(count, "run", case, "--output", Path(folder, "out"), "--quiet", wrapper=wrapper)
            first, *others = (int(Path(folder, f"peak-{rank}").read_text()) for rank in range(count))
        largest = max(others, default=first)
        print_row(count, first >> 20, largest >> 20 if others else "", f"{largest * count / side**2:.0f}")


def wrap(folder: str, command: list[str]) -> int:
    """Runs one rank, and leaves its peak memory in the folder."""
    status = subprocess.call(command, close_fds=False)
    names = "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"
    rank = next((os.environ[name] for name in names if name in os.environ), "0")
    peak = 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    Path(folder, f"peak-{rank}").write_text(str(peak))
    return status


def sweep_against_runs(machine: Machine, options: argparse.Namespace) -> None:
    """Timed from outside, with all output. The results must then be the same."""
    case = ROOT / "config/obstacle_81.cfg"
    values = [f"{10 + 20 * index / options.members:.6g}" for index in range(options.members)]
    with tempfile.TemporaryDirectory() as folder:
        swept, single = Path(folder, "sweep"), Path(folder, "runs")
        start = time.monotonic()
        lists = f"constants.Re={','.join(values)}"
        machine.call(options.ranks or 1, "sweep", case, "--vary", lists, "--output", swept)
        middle = time.monotonic()
        for index, value in enumerate(values):
            machine.call(1, "run", case, "--set", f"constants.Re={value}", "--output", single / str(index))
        together, in_turn = middle - start, time.monotonic() - middle
        for member in map(str, range(options.members)):
            subprocess.run(
                [machine.program, "diff", swept / member, single / member],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            if (swept / member / "series.csv").read_bytes() != (single / member / "series.csv").read_bytes():
                sys.exit(f"the series of member {member} differs from its single run's")
    print_row("Members of 81 x 81", "As a sweep, s", "One after another, s", "Ratio")
    print_row(options.members, f"{together:.1f}", f"{in_turn:.1f}", f"{in_turn / together:.1f}")


def modelled_pass(
    gpus: int, nx: int, ny: int, link: float, options: argparse.Namespace
) -> tuple[float, float]:
    """The seconds of a halo's journey, and of a whole pass with its share of the samples."""
    depth, rate = options.depth, 1e6 * options.mlups
    halo = 1e-9 * STEPPED_BYTES * depth * nx * (4 / options.bus_gb_per_s + 2 / link)
    edges = 2 * (depth + 2 * (depth - 1)) * nx * depth / rate  # a march repeats rows at both ends
    interior = (ny / gpus - 2 * depth) * nx * depth / rate
    sample = 1e-9 * ROW_SUM_BYTES * ny / link + halo
    return halo, edges + max(interior, halo) + 1e-6 * options.latency_us + sample * depth / SAMPLE_STEPS


def model(_: Machine, options: argparse.Namespace) -> None:
    """No measurement: what GPUs would do, given the costs of a pass and of a halo."""
    headings = (text for link in options.link_gb_per_s for text in (f"Halo at {link} GB/s, ms", "Efficiency"))
    print_row("GPUs", "Lattice", "Pass, ms", *headings)
    for gpus, nx, ny in MODELLED:
        ideal = nx * ny * options.depth / gpus / (1e6 * options.mlups)
        costs = (modelled_pass(gpus, nx, ny, link, options) for link in options.link_gb_per_s)
        cells = (text for halo, whole in costs for text in (f"{1e3 * halo:.3g}", f"{ideal / whole:.0%}"))
        print_row(gpus, f"{nx} x {ny}", f"{1e3 * ideal:.2g}", *cells)


def main() -> None:
    tables = {
        "threads": ranks_against_threads,
        "weak": weak_scaling,
        "memory": peak_memory,
        "model": model,
        "sweep": sweep_against_runs,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, allow_abbrev=False, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("table", choices=tables)
    parser.add_argument(
        "--program",
        default=os.environ.get("DUET", str(ROOT / "build/duet")),
        help="Duet",
    )
    parser.add_argument("--launcher", default="mpirun", help="with its flags, but for -n")
    parser.add_argument("--ranks", type=int, help="the most to start; otherwise 2, the cores, 8, or 1")
    parser.add_argument("--size", type=int, help="cells along a side; otherwise 4096, or 2048 for each rank")
    parser.add_argument("--repeats", type=int, default=5, help="of each timing")
    parser.add_argument("--members", type=int, default=256, help="of the sweep")
    costs = parser.add_argument_group("costs for the model")
    costs.add_argument("--mlups", type=float, default=87200, help="of one GPU")
    costs.add_argument("--depth", type=int, default=7, help="steps a pass")
    costs.add_argument("--link-gb-per-s", type=float, nargs="+", default=[1.8, 10], help="into a rank")
    costs.add_argument("--bus-gb-per-s", type=float, default=25, help="between a GPU and its host")
    costs.add_argument("--latency-us", type=float, default=30, help="that a pass cannot hide")
    options, flags = parser.parse_known_args()
    tables[options.table](Machine(options.program, shlex.split(options.launcher), flags), options)


if __name__ == "__main__":
    if sys.argv[1:2] == ["wrap"]:
        sys.exit(wrap(sys.argv[2], sys.argv[3:]))
    main()
