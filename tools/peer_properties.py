"""Times `duet properties` beside PoreSpy, TauFactor and sparse solvers, on one picture, in one run.

    python3 -m venv build-peer
    build-peer/bin/pip install porespy openpnm taufactor pypardiso cvxopt threadpoolctl pillow
    build-peer/bin/python tools/peer_properties.py rock.tif --crop 0 0 1000 1000 --threads 1

The comparison favours the peers. Each gets the pores that connect along x, and finds one number along x; a
sparse solver gets its matrix too. Imports, and compiling on a first call, are not counted. Duet's time is
that of the whole command, which reads the file and finds every property along both axes.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import porespy
import pypardiso
import taufactor
import threadpoolctl
import torch
from cvxopt import cholmod, matrix, spmatrix
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage, sparse

Mask = NDArray[np.bool_]
Vector = NDArray[np.float64]


@dataclass
class Problem:
    """The least of |terms x + offset|^2 gives a property."""

    terms: Any
    offset: Vector
    to_property: Callable[[float], float]

    def __post_init__(self) -> None:
        self.upper = sparse.triu(self.terms.T @ self.terms, format="csr")
        self.right_side = -(self.terms.T @ self.offset)

    def answer(self, solution: Vector) -> float:
        return self.to_property(float(np.sum((self.terms @ solution + self.offset) ** 2)))


def connected_along_x(fluid: Mask) -> Mask:
    labels, _ = ndimage.label(fluid)
    return np.isin(labels, np.intersect1d(labels[:, 0], labels[:, -1])) & fluid


def differences(first: Any, second: Any, count: int, weights: Any = 1.0) -> Any:
    rows, values = np.arange(len(first)), np.broadcast_to(weights, len(first))
    entries = np.r_[values, -values], (np.r_[rows, rows], np.r_[first, second])
    return sparse.csc_array(entries, shape=(len(first), count))


def diffusion(fluid: Mask) -> Problem:
    """Finite volumes on square pixels. The last two columns are the ends, at 0 and 1."""
    (ny, nx), count = fluid.shape, int(fluid.sum())
    index = np.cumsum(fluid).reshape(ny, nx) - 1
    across, up = fluid[:, 1:] & fluid[:, :-1], fluid[1:] & fluid[:-1]
    parts = [
        differences(index[:, 1:][across], index[:, :-1][across], count + 2),
        differences(index[1:][up], index[:-1][up], count + 2),
    ]
    for end in 0, 1:
        cells = index[:, -end][fluid[:, -end]]
        parts.append(differences(cells, np.full(len(cells), count + end), count + 2, np.sqrt(2)))
    terms = sparse.vstack(parts, format="csc")
    return Problem(terms[:, :count], terms[:, [-1]].toarray().ravel(), lambda power: ny / nx / power)


def stokes(fluid: Mask) -> Problem:
    """The stream function at the corners of square pixels, with an unknown for each island."""
    ny, nx = fluid.shape
    solid = np.pad(np.pad(~fluid, ((1, 1), (0, 0)), constant_values=True), ((0, 0), (1, 1)), "edge")
    labels, islands = ndimage.label(solid, np.ones((3, 3)))
    quarters = [np.s_[1:, 1:], np.s_[1:, :-1], np.s_[:-1, 1:], np.s_[:-1, :-1]]
    island = np.max([labels[quarter] for quarter in quarters], axis=0)
    area = np.sum([~solid[quarter] for quarter in quarters], axis=0) / 4
    area[:, [0, -1]] /= 2
    free = int(np.sum(island == 0))
    index = np.where(island > 0, free + island - 1, np.cumsum(island == 0).reshape(island.shape) - 1)
    around, wet = np.pad(index, 1, "reflect"), area > 0
    around[[0, -1]] = around[[1, -2]]  # nothing slips along a sealed side
    scale = np.ones(area.shape)
    scale[:, [0, -1]] = 0.5
    weights = scale[wet] / np.sqrt(area[wet])
    ways = np.s_[2:, 1:-1], np.s_[:-2, 1:-1], np.s_[1:-1, 2:], np.s_[1:-1, :-2]
    terms: Any = sum(differences(around[way][wet], index[wet], free + islands, weights) for way in ways)
    unknown = np.setdiff1d(np.arange(free + islands), [index[0, 0], index[-1, 0]])
    offset = terms[:, [index[-1, 0]]].toarray().ravel()
    return Problem(terms[:, unknown], offset, lambda power: nx / ny / power)


def with_pardiso(problem: Problem) -> Callable[[], float]:
    def solve() -> float:
        solver = pypardiso.PyPardisoSolver(mtype=2)
        solution = solver.solve(upper, problem.right_side)
        solver.free_memory(everything=True)
        return problem.answer(solution)

    upper = sparse.csr_matrix(problem.upper)
    return solve


def with_cholmod(problem: Problem, supernodal: bool) -> Callable[[], float]:
    def solve() -> float:
        cholmod.options["supernodal"] = 2 * supernodal
        solution = matrix(problem.right_side)
        cholmod.linsolve(lower, solution)
        return problem.answer(np.array(solution).ravel())

    entries = problem.upper.tocoo()
    lower = spmatrix(entries.data, entries.col.astype(int), entries.row.astype(int))
    return solve


def with_porespy(fluid: Mask) -> float:
    return float(porespy.simulations.tortuosity_fd(fluid, axis=1).formation_factor)


def with_taufactor(fluid: Mask, iterations: int) -> tuple[float, bool]:
    solver = taufactor.Solver(
        fluid.T[:, :, None].astype(np.uint8), device="cuda" if torch.cuda.is_available() else "cpu"
    )
    solver.solve(iter_limit=iterations, verbose=False)
    return float(1 / np.ravel(solver.D_eff)[0]), bool(solver.converged)


def with_duet(program: str, fluid: Mask, flags: list[str]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "pores.npy"), fluid)
        command = [program, "properties", f"{folder}/pores.npy", "--pixel", "1", "--json", *flags]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def timed(work: Callable[[], Any], repeats: int) -> tuple[Any, str]:
    """The result, and the least seconds on the clock and on the CPU."""
    spans = []
    for _ in range(repeats):
        start = time.perf_counter(), sum(os.times()[:4])
        with open(os.devnull, "w") as void, redirect_stdout(void), redirect_stderr(void):
            result = work()
        spans.append((time.perf_counter() - start[0], sum(os.times()[:4]) - start[1]))
    return result, " | ".join(f"{seconds:.2f}" for seconds in np.min(spans, axis=0))


def compare(fluid: Mask, options: argparse.Namespace) -> None:
    print("| Program | Seconds | CPU seconds | Permeability, pixels² | Formation factor |")
    print("|---|---|---|---|---|")
    for flags in [], ["--all-pixels"]:
        run = partial(with_duet, options.duet, fluid, [*flags, f"--threads={options.threads}"])
        found, seconds = timed(run, options.repeats)
        k, factor = (
            f"{found[name][0][0]:.4g} ± {found['errors'][name][0][0]:.2g}"
            for name in ("permeability", "formation_factor")
        )
        print(f"| {' '.join(['Duet', *flags])} | {seconds} | {k} | {factor} |", flush=True)

    pores = connected_along_x(fluid)
    for build, cells in (stokes, "{:.4g} | "), (diffusion, " | {:.4g}"):
        problem = build(pores)
        solvers = {
            "PARDISO": with_pardiso(problem),
            "CHOLMOD, supernodal": with_cholmod(problem, True),
            "CHOLMOD, simplicial": with_cholmod(problem, False),
        }
        for name, solve in solvers.items():
            value, seconds = timed(solve, options.repeats)
            print(f"| {name} | {seconds} | {cells.format(value)} |", flush=True)

    timed(partial(with_porespy, np.ones((20, 20), bool)), 1)
    value, seconds = timed(partial(with_porespy, pores), options.repeats)
    print(f"| PoreSpy | {seconds} | | {value:.4g} |", flush=True)
    (value, has_settled), seconds = timed(partial(with_taufactor, pores, options.iterations), 1)
    print(f"| TauFactor | {seconds} | | {value:.4g}{'' if has_settled else ', unsettled'} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("image", help="in which the dark pixels are solid")
    parser.add_argument("--crop", type=int, nargs=4, metavar=("X", "Y", "WIDTH", "HEIGHT"))
    parser.add_argument("--shrink", type=int, default=1, help="keep every so many pixels, for narrower pores")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--iterations", type=int, default=10000, help="the most for TauFactor")
    parser.add_argument("--duet", default=str(Path(__file__).parents[1] / "build" / "duet"))
    options = parser.parse_args()

    levels = np.array(Image.open(options.image).convert("L"))
    x, y, width, height = options.crop or (0, 0, *levels.shape[::-1])
    fluid = levels[y : y + height : options.shrink, x : x + width : options.shrink] >= 128
    if not connected_along_x(fluid).any():
        parser.error("the pores do not connect along x. Choose another crop.")
    print(
        f"{fluid.shape[1]} x {fluid.shape[0]} pixels, {fluid.sum()} of them fluid; threads: {options.threads}"
    )
    pypardiso.PyPardisoSolver()  # loads MKL, so that the limit reaches it
    torch.set_num_threads(options.threads)
    with threadpoolctl.threadpool_limits(options.threads):
        compare(fluid, options)


if __name__ == "__main__":
    main()
