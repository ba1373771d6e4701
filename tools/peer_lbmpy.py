"""Times lbmpy's fastest fused kernel for a model beside `duet bench`. tools/peer installs and runs it.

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
from types import SimpleNamespace
from typing import Any

import lbmpy
import numpy as np
import pystencils
import sympy
from lbmpy.enums import ForceModel, Method, Stencil
from lbmpy.phasefield_allen_cahn import kernel_equations as allen_cahn
from lbmpy.phasefield_allen_cahn.parameter_calculation import AllenCahnParameters

ALIGNMENT = 32  # in values
GPU_BLOCKS = [(32, 4, 1), (64, 2, 1), (128, 1, 1), (128, 2, 1), (256, 1, 1)]
GRAPH_STEPS = 100
STENCIL = lbmpy.LBStencil(Stencil.D2Q9)
NAMES = ("f", "g", "f_next", "g_next")
WEIGHTS = np.array(lbmpy.maxwellian_equilibrium.get_weights(STENCIL), float)
CARRIER = sympy.symbols("carrier_:2")
ALONG = np.array(STENCIL)[:, 0]
# The fluids of `duet bench --model second-fluid`.
FLUIDS = AllenCahnParameters(
    density_heavy=1.0,
    density_light=0.5,
    dynamic_viscosity_heavy=0.1,
    dynamic_viscosity_light=0.1,
    surface_tension=0.005,
    mobility=0.1,
    interface_thickness=4,
)

Arrays = dict[str, Any]


@dataclass
class Variant:
    name: str
    advance: Callable[[], int]  # returns how many steps it took, once they are done


@dataclass
class Model:
    arrays: Callable[[int, int, Any], Arrays]  # of a size, in NumPy or CuPy
    update: Callable[[dict[str, Any]], Any]  # of the arrays' fields
    check: Callable[["Model", Any], None]  # what is timed must be a working solver


def bgk(**options: Any) -> Any:
    return lbmpy.LBMConfig(stencil=STENCIL, method=Method.SRT, **options)


def pull_and_collide(fields: dict[str, Any], name: str, config: Any) -> Any:
    return lbmpy.create_lb_update_rule(
        lbm_config=config,
        lbm_optimisation=lbmpy.LBMOptimisation(
            symbolic_field=fields[name], symbolic_temporary_field=fields[name + "_next"], cse_global=True
        ),
    )


def fused(flow: Any, carried: Any) -> Any:
    """One kernel for both populations. The second uses the flow's velocity, still in registers."""
    own = {a.lhs: sympy.Symbol(f"carried_{i}") for i, a in enumerate(carried.subexpressions)}
    own.update(zip(CARRIER, flow.method.first_order_equilibrium_moment_symbols, strict=True))
    carried = carried.new_with_substitutions(own, substitute_on_lhs=True)
    return pystencils.AssignmentCollection(
        flow.main_assignments + carried.main_assignments, flow.subexpressions + carried.subexpressions
    )


def scalar_update(fields: dict[str, Any]) -> Any:
    flow = bgk(relaxation_rate=1.25, compressible=False)
    scalar = bgk(
        relaxation_rate=1.8,
        compressible=True,
        zero_centered=False,
        equilibrium_order=1,
        velocity_input=CARRIER,
    )
    return fused(pull_and_collide(fields, "f", flow), pull_and_collide(fields, "g", scalar))


def phase_field_update(fields: dict[str, Any]) -> Any:
    """The conservative Allen-Cahn model of Fakhari et al. (2017), Phys. Rev. E 96, 053301.

    lbmpy's own form has two kernels and a velocity field, on which it iterates the viscous force. Here that
    force takes the populations' momentum, so only the phase is stored besides them.
    """
    phase, force = fields["phase"], sympy.symbols("F_:2")
    config = bgk(relaxation_rate=FLUIDS.omega(phase), compressible=False, force=force)
    flow = pull_and_collide(fields, "f", config)
    momentum = sympy.Matrix(STENCIL).T * sympy.Matrix(flow.method.pre_collision_pdf_symbols)
    forces = allen_cahn.hydrodynamic_force_assignments(
        SimpleNamespace(center_vector=momentum), phase, flow.method, FLUIDS, [0, 0], sub_iterations=1
    )
    flow = allen_cahn.add_hydrodynamic_force(flow, forces, phase, fields["f"], FLUIDS, config)

    config = bgk(
        relaxation_rate=FLUIDS.omega_phi,
        compressible=True,
        equilibrium_order=1,
        velocity_input=CARRIER,
        force=force,
        force_model=ForceModel.SIMPLE,
        output={"density": fields["phase_next"]},
    )
    sharpening = allen_cahn.interface_tracking_force(phase, STENCIL, FLUIDS)
    interface = allen_cahn.add_interface_tracking_force(
        pull_and_collide(fields, "g", config), [(1 - FLUIDS.omega_phi / 2) * part for part in sharpening]
    )
    # Constants are folded in, and a power of -0.5 becomes a root.
    numbers = FLUIDS.parameter_map()
    update = fused(flow, interface).new_with_substitutions(numbers)
    roots = {
        power: power.base ** sympy.Rational(power.exp)
        for assignment in update.all_assignments
        for power in assignment.atoms(sympy.Pow)
    }
    return pystencils.simp.sympy_cse(update.new_with_substitutions(roots))


def noisy_arrays(nx: int, ny: int, xp: Any, names: tuple[str, ...] = NAMES) -> Arrays:
    """Aligned rows, padded so that the populations do not compete for the same cache sets."""
    pitch = (-(-(nx + 2) // ALIGNMENT) | 1) * ALIGNMENT
    rows = (ny + 2) | 1
    arrays = {}
    for index, name in enumerate(names):
        count = STENCIL.Q if name in NAMES else 1
        size = count * rows * pitch
        memory = xp.empty(size + 3 * len(names) * ALIGNMENT, np.float32)
        memory.reshape(-1, ALIGNMENT)[:] = xp.asarray(np.random.default_rng(index).random(ALIGNMENT) * 1e-3)
        address = memory.ctypes.data if xp is np else memory.data.ptr
        start = (-address // 4 - 1) % ALIGNMENT + 3 * index * ALIGNMENT
        planes = memory[start : start + size].reshape(count, rows, pitch)
        cells = planes[:, : ny + 2, : nx + 2].transpose(2, 1, 0)
        arrays[name] = cells if count > 1 else cells[:, :, 0]
    return arrays


def drop_arrays(nx: int, ny: int, xp: Any) -> Arrays:
    """A drop of the heavy fluid in a noisy flow. lbmpy stores populations less their weights."""
    arrays = noisy_arrays(nx, ny, xp, (*NAMES, "phase", "phase_next"))
    distance = xp.hypot(xp.arange(nx + 2)[:, None] - nx // 2, xp.arange(ny + 2)[None, :] - ny // 2)
    phase = 0.5 + 0.5 * xp.tanh(2 * (min(nx, ny) / 4 - distance) / FLUIDS.interface_thickness)
    arrays["phase"][:] = arrays["phase_next"][:] = phase
    for i, weight in enumerate(WEIGHTS):
        arrays["g"][:, :, i] = arrays["g_next"][:, :, i] = float(weight) * (phase - 1)
    return arrays


def build(model: Model, arrays: Arrays, config: Any) -> tuple[Any, Callable[[int], None]]:
    """The compiled kernel, and a function that takes an even number of steps with it."""
    config.default_dtype = "float32"
    config.ghost_layers = 1
    update = model.update(
        {name: pystencils.Field.create_from_numpy_array(name, a, a.ndim - 2) for name, a in arrays.items()}
    )
    kernel = pystencils.create_kernel(update, config).compile()
    swapped = {n: arrays[n.removesuffix("_next") if n.endswith("_next") else n + "_next"] for n in arrays}

    def take(steps: int) -> None:
        for _ in range(steps // 2):
            kernel(**arrays)
            kernel(**swapped)

    return kernel, take


def carry(model: Model, arrays: Arrays, xp: Any, speed: float, steps: int) -> Arrays:
    """The arrays on the host, after a uniform flow along x has run for a while."""
    arrays["f"][:] = arrays["f_next"][:] = xp.asarray(
        WEIGHTS * (3 * ALONG * speed + (4.5 * ALONG**2 - 1.5) * speed**2)
    )
    target = pystencils.Target.CPU if xp is np else pystencils.Target.CUDA
    build(model, arrays, pystencils.CreateKernelConfig(target=target))[1](steps)
    return {name: (array if xp is np else array.get()).astype(float) for name, array in arrays.items()}


def check_transport(model: Model, xp: Any) -> None:
    """A spot of scalar keeps its mass, and moves with the flow."""
    side, steps, speed = 64, 20, 0.05
    arrays = model.arrays(side, side, xp)
    arrays["g"][:] = arrays["g_next"][:] = 0
    arrays["g"][side // 2, side // 2] = xp.asarray(WEIGHTS * (1 + 3 * ALONG * speed))
    columns = carry(model, arrays, xp, speed, steps)["g"].sum(axis=(1, 2))
    moved = columns @ (np.arange(side + 2) - side // 2)
    if not (abs(columns.sum() - 1) < 1e-4 and abs(moved - steps * speed) < 0.01):
        sys.exit(
            f"lbmpy's kernel is wrong: a mass of {columns.sum()} moved {moved} cells, and both should be 1"
        )


def check_drop(model: Model, xp: Any) -> None:
    """A drop keeps its mass and its sharp edge, moves with the flow, and has Laplace's pressure."""
    side, steps, speed = 96, 2000, 0.002
    arrays = model.arrays(side, side, xp)
    mass, edge = float(arrays["phase"].sum()), float((arrays["phase"] * (1 - arrays["phase"])).sum())
    after = carry(model, arrays, xp, speed, steps)
    phase = after["phase"]
    pressure = (
        after["f"].sum(axis=2) / 3 * np.interp(phase, [0, 1], [FLUIDS.density_light, FLUIDS.density_heavy])
    )
    jump = pressure[side // 2, side // 2] - pressure[side // 2, side // 10]
    for name, ratio, tolerance in [
        ("mass", phase.sum() / mass, 1e-3),
        ("interface's width", (phase * (1 - phase)).sum() / edge, 0.1),
        ("path", phase.sum(axis=1) @ (np.arange(side + 2) - side // 2) / mass / (steps * speed), 0.05),
        ("pressure", jump / (FLUIDS.surface_tension / (side / 4)), 0.1),
    ]:
        if not abs(ratio - 1) < tolerance:
            sys.exit(f"lbmpy's kernel is wrong: a drop's {name} is {ratio} times what it should be")


MODELS = {
    "scalar": Model(noisy_arrays, scalar_update, check_transport),
    "second-fluid": Model(drop_arrays, phase_field_update, check_drop),
}


def cpu_variants(model: Model, arrays: Arrays, threads: int | None) -> Iterator[Variant]:
    steps = 2 + 2 * (1_000_000 // arrays["f"].size)
    for parallel, streaming in [(True, True), (True, False), (False, False)]:
        config = pystencils.CreateKernelConfig(target=pystencils.Target.CurrentCPU)
        config.cpu.openmp.enable = parallel
        config.cpu.openmp.num_threads = threads
        config.cpu.vectorize.enable = True
        config.cpu.vectorize.assume_inner_stride_one = True
        config.cpu.vectorize.assume_aligned = True
        config.cpu.vectorize.use_nontemporal_stores = streaming
        _, take = build(model, arrays, config)

        def advance(take: Callable[[int], None] = take) -> int:
            take(steps)
            return int(steps)

        yield Variant(
            "streaming stores" if streaming else "plain stores" if parallel else "one thread", advance
        )


def gpu_variants(model: Model, arrays: Arrays, cupy: Any) -> Iterator[Variant]:
    kernel, take = build(model, arrays, pystencils.CreateKernelConfig(target=pystencils.Target.CUDA))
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


def array_library(backend: str) -> Any:
    if backend != "cuda":
        return np
    import cupy

    return cupy


def best_of_lbmpy(row: dict[str, Any], options: argparse.Namespace) -> tuple[float, str]:
    model, xp = MODELS[options.model], array_library(row["backend"])
    arrays = model.arrays(row["nx"], row["ny"], xp)
    variants = cpu_variants(model, arrays, options.threads) if xp is np else gpu_variants(model, arrays, xp)
    speed, name = max((steps_per_second(v, options.seconds), v.name) for v in variants)
    if not np.isfinite(float(arrays["g"].sum())):
        sys.exit("lbmpy's kernel diverged, so its timing means nothing")
    return 1e-6 * speed * row["nx"] * row["ny"], name


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/peer", description=__doc__)
    parser.add_argument("--duet", default="duet", help="the program to compare with")
    parser.add_argument("--model", choices=list(MODELS), default="scalar", help="as for `duet bench`")
    parser.add_argument("--backend", choices=["auto", "cuda", "cpu"], default="auto")
    parser.add_argument("--sizes", default="81,256,1024,4096", help="as for `duet bench`")
    parser.add_argument("--threads", type=int, help="on a CPU (all)")
    parser.add_argument("--seconds", type=float, default=1.5, help="for each measurement")
    options = parser.parse_args()
    command = [options.duet, "bench", "--json"]
    for flag in ("model", "backend", "sizes", "threads", "seconds"):
        if getattr(options, flag) is not None:
            command += [f"--{flag}", str(getattr(options, flag))]
    bench = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if bench.returncode != 0:
        sys.exit(bench.returncode)

    rows = json.loads(bench.stdout)
    model = MODELS[options.model]
    model.check(model, array_library(rows[0]["backend"]))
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
