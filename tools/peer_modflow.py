"""Solves one heterogeneous aquifer with Duet and with MODFLOW 6, and compares their answers and CPU times.

    micromamba create -y -p build-peer/mf -c conda-forge modflow6
    python3 -m venv build-peer/flopy && build-peer/flopy/bin/pip install flopy h5py
    build-peer/flopy/bin/python tools/peer_modflow.py --duet build/duet --mf6 build-peer/mf/bin/mf6

Both get the same cells and one thread, and read their arrays from binary files. A time is that of the whole
program, user and system. Arrays here have row 0 at the bottom; MODFLOW's model is the mirror image.
"""

import argparse
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import flopy
import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

DAY = 86400
LENGTH, WIDTH = 2560, 1280
LEFT_HEAD, RIGHT_HEAD = 55, 50
ANISOTROPY, STORAGE, RECHARGE = 0.3, 1e-4, 2e-9
POROSITY, DISPERSIVITY, DIFFUSIVITY = 0.25, (20, 2), 1e-9


@dataclass
class Well:
    name: str
    at: tuple[float, float]
    rates: tuple[float, ...]  # m^3/s in each period
    scalars: tuple[float, ...] = (0, 0, 0)


@dataclass
class Scenario:
    nx: int
    wells: list[Well]
    period: float = 0  # the length of each of three; 0 for a steady flow that carries nothing
    frames: int = 1  # in a period
    storage: float = 0
    solute: bool = False

    @property
    def dx(self) -> float:
        return LENGTH / self.nx

    def cell(self, well: Well) -> tuple[int, int]:
        return int(well.at[1] / self.dx), int(well.at[0] / self.dx)


@dataclass
class Answer:
    seconds: float
    steps: int
    heads: Array  # frame, row, column
    curve: Array  # what the first well's water carries at each frame


def aquifer(scenario: Scenario) -> dict[str, Array]:
    """ln K is a sum of random waves, with a deviation of 1.5 and a Gaussian covariance of length 100 m."""
    x, y = ((np.arange(round(side / scenario.dx)) + 0.5) * scenario.dx for side in (LENGTH, WIDTH))
    random, waves = np.random.default_rng(1), 400
    kx, ky = random.normal(0, np.sqrt(2) / 100, (2, waves))
    phases = random.uniform(0, 2 * np.pi, waves)
    noise = np.sqrt(2 / waves) * (np.exp(1j * (np.outer(y, ky) + phases)) @ np.exp(1j * np.outer(kx, x))).real
    return {
        "conductivity": 1e-4 * np.exp(1.5 * noise),
        "thickness": 20 + 8 * np.outer(np.cos(y / 300), np.sin(x / 400)),
        "initial_head": np.tile(LEFT_HEAD + (RIGHT_HEAD - LEFT_HEAD) * x / LENGTH, (len(y), 1)),
    }


def cpu_seconds(command: list[str | Path], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if process.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{process.stdout[-2000:]}{process.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def duet_well(scenario: Scenario, well: Well) -> str:
    def signal(values: tuple[float, ...]) -> str:
        if not scenario.period or len(set(values)) == 1:
            return str(values[0])
        return (
            f'"t < {scenario.period} ? {values[0]} : t < {2 * scenario.period} ? {values[1]} : {values[2]}"'
        )

    y, x = ((index + 0.5) * scenario.dx for index in scenario.cell(well))
    scalar = f"scalar = {signal(well.scalars)};" if any(well.scalars) else ""
    return f'{{ name = "{well.name}"; at = [{x}, {y}]; rate = {signal(well.rates)}; {scalar} }}'


def duet_case(scenario: Scenario) -> str:
    def field(name: str) -> str:
        return f'{name} = {{ file = "aquifer.h5"; dataset = "/{name}"; }};'

    transport = f"porosity = {POROSITY}; dispersivity = {list(DISPERSIVITY)};" if scenario.solute else ""
    return f"""
        lattice = {{ size = [{scenario.nx}, {round(WIDTH / scenario.dx)}]; dx = {scenario.dx}; }};
        flow = {{ viscosity = 1e-6; {field("initial_head") if scenario.storage else ""} }};
        medium = {{ {field("conductivity")} {field("thickness")} anisotropy = {ANISOTROPY};
                    storage = {scenario.storage}; recharge = {RECHARGE}; {transport} }};
        {f"scalar = {{ diffusivity = {DIFFUSIVITY}; }};" if scenario.solute else ""}
        boundaries = {{ left = {{ head = {LEFT_HEAD}; }}; right = {{ head = {RIGHT_HEAD}; }};
                        top = "wall"; }};
        wells = ({", ".join(duet_well(scenario, well) for well in scenario.wells)});
        run = {{ {f"time = {3 * scenario.period}" if scenario.period else "steady = 1e-6"}; }};
        output = {{ fields = "head";
                    {f"interval = {scenario.period / scenario.frames};" if scenario.period else ""} }};
        checkpoint = {{ enabled = false; }};
    """


def run_duet(program: Path, scenario: Scenario, folder: Path) -> Answer:
    folder.mkdir(parents=True)
    with h5py.File(folder / "aquifer.h5", "w") as file:
        file.update(aquifer(scenario))
    (folder / "case.cfg").write_text(duet_case(scenario))
    seconds = cpu_seconds([program, "run", "case.cfg", "--backend", "cpu", "--threads", "1"], folder)
    with h5py.File(folder / "out/case/result.h5") as file:
        frames = slice(1 if scenario.period else -1, None)
        heads, times = file["head"][frames].astype(float), file["time"][frames]
    series = np.atleast_1d(np.genfromtxt(folder / "out/case/series.csv", delimiter=",", names=True))
    curve = np.empty(0)
    if scenario.solute:
        curve = np.interp(times, series["time"][1:], series[f"{scenario.wells[0].name}scalar_mean"][1:])
    return Answer(seconds, int(series["step"][-1]), heads, curve)


def binary(name: str, values: Array) -> dict[str, Any]:
    return {"filename": f"{name}.bin", "binary": True, "factor": 1.0, "data": values}


def add_model(simulation: Any, model: Any, scenario: Scenario, thickness: Array) -> None:
    """Gives a model its grid and solver. The flow is linear, so one long inner iteration suits it best."""
    flow = model.name == "flow"
    solver = flopy.mf6.ModflowIms(
        simulation,
        filename=f"{model.name}.ims",
        outer_maximum=100,
        outer_dvclose=1e-4,
        inner_maximum=5000,
        inner_dvclose=1e-6,
        rcloserecord=1e-6,
        linear_acceleration="cg" if flow else "bicgstab",
        relaxation_factor=0.99 if flow else 0,
    )
    simulation.register_ims_package(solver, [model.name])
    grid = flopy.mf6.ModflowGwfdis if flow else flopy.mf6.ModflowGwtdis
    rows, columns = thickness.shape
    top = binary(f"{model.name}_top", thickness)
    grid(model, nrow=rows, ncol=columns, delr=scenario.dx, delc=scenario.dx, top=top, botm=0, nogrb=True)


def add_flow(simulation: Any, scenario: Scenario, fields: dict[str, Array], steps: int) -> None:
    model = flopy.mf6.ModflowGwf(simulation, modelname="flow")
    conductivity = fields["conductivity"]
    add_model(simulation, model, scenario, fields["thickness"])
    flopy.mf6.ModflowGwfnpf(model, k=binary("k", conductivity), k22=ANISOTROPY, k22overk=True)
    flopy.mf6.ModflowGwfic(model, strt=binary("start", fields["initial_head"]))
    if scenario.storage:
        flopy.mf6.ModflowGwfsto(model, ss=scenario.storage, transient={0: True})
    flopy.mf6.ModflowGwfrcha(model, recharge=RECHARGE)
    # Duet holds a head on the cell's face, which is half a cell from its centre.
    conductances = 2 * conductivity * fields["thickness"]
    sides = [
        ((0, row, column), head, conductances[row, column])
        for column, head in ((0, LEFT_HEAD), (scenario.nx - 1, RIGHT_HEAD))
        for row in range(len(conductivity))
    ]
    flopy.mf6.ModflowGwfghb(model, stress_period_data={0: sides})
    wells = {
        period: [((0, *scenario.cell(w)), w.rates[period], w.scalars[period]) for w in scenario.wells]
        for period in range(3 if scenario.period else 1)
    }
    flopy.mf6.ModflowGwfwel(model, pname="wells", auxiliary="scalar", stress_period_data=wells)
    flopy.mf6.ModflowGwfoc(model, head_filerecord="flow.hds", saverecord=[("HEAD", "FREQUENCY", steps)])


def add_transport(simulation: Any, scenario: Scenario, fields: dict[str, Array], steps: int) -> None:
    model = flopy.mf6.ModflowGwt(simulation, modelname="solute")
    add_model(simulation, model, scenario, fields["thickness"])
    flopy.mf6.ModflowGwtic(model, strt=0)
    flopy.mf6.ModflowGwtmst(model, porosity=POROSITY)
    flopy.mf6.ModflowGwtadv(model, scheme="TVD")
    flopy.mf6.ModflowGwtdsp(model, diffc=DIFFUSIVITY, alh=DISPERSIVITY[0], ath1=DISPERSIVITY[1])
    flopy.mf6.ModflowGwtssm(model, sources=[("wells", "AUX", "scalar")])
    saved = [("CONCENTRATION", "FREQUENCY", steps)]
    flopy.mf6.ModflowGwtoc(model, concentration_filerecord="solute.ucn", saverecord=saved)
    flopy.mf6.ModflowGwfgwt(simulation, exgmnamea="flow", exgmnameb="solute")


def run_modflow(program: Path, scenario: Scenario, steps: int, folder: Path) -> Answer:
    """`steps` are those between two frames."""
    simulation = flopy.mf6.MFSimulation(sim_ws=folder, verbosity_level=0)
    periods = [(scenario.period, scenario.frames * steps, 1)] * 3 if scenario.period else [(1, 1, 1)]
    flopy.mf6.ModflowTdis(simulation, nper=len(periods), perioddata=periods)
    fields = aquifer(scenario)
    add_flow(simulation, scenario, fields, steps)
    if scenario.solute:
        add_transport(simulation, scenario, fields, steps)
    simulation.write_simulation(silent=True)
    seconds = cpu_seconds([program], folder)
    heads, curve = flopy.utils.HeadFile(folder / "flow.hds").get_alldata()[:, 0], np.empty(0)
    if scenario.solute:
        solute = flopy.utils.HeadFile(folder / "solute.ucn", text="CONCENTRATION").get_alldata()
        curve = solute[:, 0, *scenario.cell(scenario.wells[0])]
    return Answer(seconds, sum(period[1] for period in periods), heads, curve)


def difference(ours: Answer, theirs: Answer) -> str:
    if ours.curve.size:
        worst, peak = abs(ours.curve - theirs.curve).max(), theirs.curve.max()
        return f"{worst / peak:.1%} of the curve's peak; peaks {ours.curve.max():.4f} and {peak:.4f}"
    gaps = abs(ours.heads - theirs.heads)
    rms = np.sqrt(np.mean(gaps**2))
    return f"{gaps.max():.1e} m, rms {rms:.1e} m; heads span {np.ptp(theirs.heads):.1f} m"


PUMPS = [
    Well("town", (1700, 600), (-0.008, -0.008, 0)),
    Well("farm", (900, 900), (0, -0.004, -0.004)),
    Well("return", (600, 400), (0.003, 0, 0.003)),
]
TRACER_TEST = [Well("town", (1700, 600), (-0.008,) * 3), Well("spill", (1200, 500), (0.002,) * 3, (1, 0, 0))]

# Each with MODFLOW's steps between two frames.
SCENARIOS = {
    "steady": (Scenario(1024, PUMPS), [1]),
    "transient": (Scenario(256, PUMPS, 10 * DAY, frames=10, storage=STORAGE), [7, 56]),
    "solute": (Scenario(128, TRACER_TEST, 2000 * DAY, frames=20, solute=True), [5, 20]),
    "fine_solute": (Scenario(256, TRACER_TEST, 2000 * DAY, frames=20, solute=True), [10]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--duet", type=Path, required=True, help="the program")
    parser.add_argument("--mf6", type=Path, required=True, help="MODFLOW 6's program")
    parser.add_argument("--cases", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    arguments = parser.parse_args()
    print("| Case | Cells | Duet's steps | CPU, s | MODFLOW's steps | CPU, s | Largest difference |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        for name in arguments.cases:
            scenario, step_counts = SCENARIOS[name]
            folder = Path(temporary, name)
            ours = run_duet(arguments.duet.resolve(), scenario, folder / "duet")
            for steps in step_counts:
                theirs = run_modflow(arguments.mf6.resolve(), scenario, steps, folder / str(steps))
                print(
                    f"| {name} | {scenario.nx} x {ours.heads.shape[1]} | {ours.steps} | {ours.seconds:.1f} "
                    f"| {theirs.steps} | {theirs.seconds:.1f} | {difference(ours, theirs)} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
