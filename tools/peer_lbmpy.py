"""Times lbmpy's fastest fused flow and scalar kernel beside `duet bench`. tools/peer installs and runs it.

The comparison favours lbmpy: its kernel is BGK, with no walls and no periodic copy, and it gets the best of
several builds at each size. Duet's is TRT, with a quarter of the cells solid.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import lbmpy
import numpy as np
import pystencils
import sympy
from lbmpy.enums import Method, Stencil

ALIGNMENT = 32  # in values
GPU_BLOCKS = [(32, 4, 1), (64, 2, 1), (128, 1, 1), (128, 2, 1), (256, 1, 1)]
GRAPH_STEPS = 100
STENCIL = lbmpy.LBStencil(Stencil.D2Q9)
NAMES = ("f", "g", "f_next", "g_next")


@dataclass
class Variant:
    name: str
    advance: Callable[[], int]  # returns how many steps it took, once they are done


def fused_update(array: Any) -> Any:
    """Pulls and collides both populations. The scalar uses the flow's velocity, still in registers."""
    fields = {n: pystencils.Field.create_from_numpy_array(n, array, 1) for n in NAMES}
    velocity = sympy.symbols("carrier_:2")

    def rule(name: str, **options: Any) -> Any:
        return lbmpy.create_lb_update_rule(
            lbm_config=lbmpy.LBMConfig(stencil=STENCIL, method=Method.SRT, **options),
            lbm_optimisation=lbmpy.LBMOptimisation(
                symbolic_field=fields[name], symbolic_temporary_field=fields[name + "_next"], cse_global=True
            ),
        )

    flow = rule("f", relaxation_rate=1.25, compressible=False)
    scalar = rule(
        "g",
        relaxation_rate=1.8,
        compressible=True,
        zero_centered=False,
        equilibrium_order=1,
        velocity_input=velocity,
    )
    own = {a.lhs: sympy.Symbol(f"scalar_{i}") for i, a in enumerate(scalar.subexpressions)}
    own.update(zip(velocity, flow.method.first_order_equilibrium_moment_symbols, strict=True))
    scalar = scalar.new_with_substitutions(own, substitute_on_lhs=True)
    return pystencils.AssignmentCollection(
        flow.main_assignments + scalar.main_assignments, flow.subexpressions + scalar.subexpressions
    )


def noisy_arrays(nx: int, ny: int, xp: Any) -> dict[str, Any]:
    """Aligned rows, padded so that the populations do not compete for the same cache sets."""
    pitch = (-(-(nx + 2) // ALIGNMENT) | 1) * ALIGNMENT
    rows = (ny + 2) | 1
    arrays = {}
    for index, name in enumerate(NAMES):
        size = STENCIL.Q * rows * pitch
        memory = xp.empty(size + 12 * ALIGNMENT, np.float32)
        memory.reshape(-1, ALIGNMENT)[:] = xp.asarray(np.random.default_rng(index).random(ALIGNMENT) * 1e-3)
        address = memory.ctypes.data if xp is np else memory.data.ptr
        start = (-address // 4 - 1) % ALIGNMENT + 3 * index * ALIGNMENT
        planes = memory[start : start + size].reshape(STENCIL.Q, rows, pitch)
        arrays[name] = planes[:, : ny + 2, : nx + 2].transpose(2, 1, 0)
    return arrays


def build(arrays: dict[str, Any], config: Any) -> tuple[Any, Callable[[int], None]]:
    """The compiled kernel, and a function that takes an even number of steps with it."""
    config.default_dtype = "float32"
    config.ghost_layers = 1
    update = fused_update(arrays["f"])
    kernel = pystencils.create_kernel(update, config).compile()
    swapped = dict(zip(NAMES[2:] + NAMES[:2], arrays.values(), strict=True))

    def take(steps: int) -> None:
        for _ in range(steps // 2):
            kernel(**arrays)
            kernel(**swapped)

    return kernel, take


def check_transport() -> None:
    """What is timed must be a working solver: a spot of scalar keeps its mass, and moves with the flow."""
    side, steps, speed = 64, 20, 0.05
    arrays = noisy_arrays(side, side, np)
    weights, along = (
        np.array(lbmpy.maxwellian_equilibrium.get_weights(STENCIL), float),
        np.array(STENCIL)[:, 0],
    )
    arrays["f"][:] = arrays["f_next"][:] = weights * 3 * along * speed
    arrays["g"][:] = arrays["g_next"][:] = 0
    arrays["g"][side // 2, side // 2] = weights * (1 + 3 * along * speed)
    build(arrays, pystencils.CreateKernelConfig())[1](steps)
    columns = arrays["g"].sum(axis=(1, 2))
    moved = columns @ (np.arange(side + 2) - side // 2)
    if not (abs(columns.sum() - 1) < 1e-4 and abs(moved - steps * speed) < 0.01):
        sys.exit(
            f"lbmpy's kernel is wrong: a mass of {columns.sum()} moved {moved} cells, and both should be 1"
        )


def cpu_variants(arrays: dict[str, Any], threads: int | None) -> Iterator[Variant]:
    steps = 2 + 2 * (1_000_000 // arrays["f"].size)
    for parallel, streaming in [(True, True), (True, False), (False, False)]:
        config = pystencils.CreateKernelConfig(target=pystencils.Target.CurrentCPU)
        config.cpu.openmp.enable = parallel
        config.cpu.openmp.num_threads = threads
        config.cpu.vectorize.enable = True
        config.cpu.vectorize.assume_inner_stride_one = True
        config.cpu.vectorize.assume_aligned = True
        config.cpu.vectorize.use_nontemporal_stores = streaming
        _, take = build(arrays, config)

        def advance(take: Callable[[int], None] = take) -> int:
            take(steps)
            return int(steps)

        yield Variant(
            "streaming stores" if streaming else "plain stores" if parallel else "one thread", advance
        )


def gpu_variants(arrays: dict[str, Any], cupy: Any) -> Iterator[Variant]:
    kernel, take = build(arrays, pystencils.CreateKernelConfig(target=pystencils.Target.CUDA))
    cupy.cuda.Device().synchronize()
    stream = cupy.cuda.Stream(non_blocking=True)
    for block in GPU_BLOCKS:
        kernel.launch_config.fit_block_size(block)
        with stream:
            take(2)
            stream.begin_capture()
            take(GRAPH_STEPS)
            graph = stream.end_capture()

        def advance(graph: Any = graph, launches: int = 1 + 10_000_000 // arrays["f"].size // 10) -> int:
            for _ in range(launches):
                graph.launch(stream)
            stream.synchronize()
            return launches * GRAPH_STEPS

        yield Variant(f"graph, {block[0]} x {block[1]} threads", advance)


def steps_per_second(variant: Variant, seconds: float) -> float:
    """The median of three samples, as in `duet bench`."""
    variant.advance()
    samples = []
    for _ in range(3):
        start, steps = time.perf_counter(), 0
        while time.perf_counter() - start < seconds / 3:
            steps += variant.advance()
        samples.append(steps / (time.perf_counter() - start))
    return statistics.median(samples)


def best_of_lbmpy(row: dict[str, Any], options: argparse.Namespace) -> tuple[float, str]:
    if row["backend"] == "cuda":
        import cupy

        arrays = noisy_arrays(row["nx"], row["ny"], cupy)
        variants = gpu_variants(arrays, cupy)
    else:
        arrays = noisy_arrays(row["nx"], row["ny"], np)
        variants = cpu_variants(arrays, options.threads)
    speed, name = max((steps_per_second(v, options.seconds), v.name) for v in variants)
    if not np.isfinite(float(arrays["g"].sum())):
        sys.exit("lbmpy's kernel diverged, so its timing means nothing")
    return 1e-6 * speed * row["nx"] * row["ny"], name


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/peer", description=__doc__)
    parser.add_argument("--duet", default="duet", help="the program to compare with")
    parser.add_argument("--backend", choices=["auto", "cuda", "cpu"], default="auto")
    parser.add_argument("--sizes", default="81,256,1024,4096", help="as for `duet bench`")
    parser.add_argument("--threads", type=int, help="on a CPU (all)")
    parser.add_argument("--seconds", type=float, default=1.5, help="for each measurement")
    options = parser.parse_args()
    command = [options.duet, "bench", "--json"]
    for flag in ("backend", "sizes", "threads", "seconds"):
        if getattr(options, flag) is not None:
            command += [f"--{flag}", str(getattr(options, flag))]
    bench = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if bench.returncode != 0:
        sys.exit(bench.returncode)

    check_transport()
    rows = json.loads(bench.stdout)
    print(
        f"{rows[-1]['hardware']}; lbmpy {lbmpy.__version__}; roofline {rows[0]['roofline_mlups']:.0f} MLUPS\n"
    )
    print(f"{'lattice':>15} {'Duet MLUPS':>11} {'lbmpy MLUPS':>12} {'ratio':>6}  lbmpy's best")
    for row in rows:
        peer, name = best_of_lbmpy(row, options)
        size = f"{row['nx']} x {row['ny']}"
        print(f"{size:>15} {row['mlups']:11.0f} {peer:12.0f} {row['mlups'] / peer:6.2f}  {name}", flush=True)


if __name__ == "__main__":
    main()
