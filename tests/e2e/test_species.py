"""Several species: each is carried as a scalar alone would be, and their buoyancies add."""

import h5py
import numpy as np
import pytest
from harness import EMULATED, Result, assert_close, assert_same_bits, needs_emulator
from launcher import needs_mpi, run_on
from samples import pulse_through_grains

import duetlbm

WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}
HEAT = {"diffusivity": 1.4e-7, "initial": 293}
DYE = {"diffusivity": 2e-8, "retardation": 2, "decay": 0.1}


def heated_post(inflow, held, **keys):
    case = WATER | {"lattice": {"size": [60, 30], "dx": 5e-5, "dt": 2e-4}, "run.steps": 1500} | keys
    case["geometry.shapes"] = [{"name": "post", "circle": [1e-3, 7e-4, 3e-4]} | held]
    case["boundaries"] = {"left": {"velocity": [5e-3, 0], "scalar_inflow": inflow}, "right": {"pressure": 0}}
    return case | {"boundaries.top": "wall", "probes": [{"name": "p", "at": [2e-3, 7e-4]}]}


def two_species(**keys):
    species = [{"name": "dye"} | DYE, {"name": "T"} | HEAT]
    return heated_post({"dye": "t < 0.1", "T": 293}, {"scalar": {"T": 350}}, species=species, **keys)


def test_each_species_is_the_scalar_that_it_would_be_alone(duet):
    both = duet.run(two_species())
    alone = {
        "T": duet.run(heated_post(293, {"scalar": 350}, scalar=HEAT), output="T"),
        "dye": duet.run(heated_post("t < 0.1", {}, scalar=DYE), output="dye"),
    }
    for name, result in alone.items():
        width = np.ptp(result.last("scalar")[result.fluid])
        assert_close(both.last(name), result.last("scalar"), absolute=0.02 * width)
        for column in ("scalar_total", "left.scalar_passed", "left.scalar_mean", "p.scalar"):
            assert_close(
                both.final[column.replace("scalar", name)],
                result.final[column],
                rel=0.003,
                absolute=1e-4 * width * (column[0] == "p"),
            )
    assert_close(both.final["post.T_flux"], alone["T"].final["post.scalar_flux"], rel=0.01)
    assert "post.dye_flux" not in both.final


def cavity(rayleigh, lewis, ratio, cells=64):
    """Air in a box of 3 cm, with a hot and rich left wall."""
    side, kappa = 0.03, 1.5e-5 / 0.71
    lift = rayleigh * 1.5e-5 * kappa / side**3
    species = [
        {"name": "T", "diffusivity": kappa, "initial": 295, "buoyancy": [0, lift / 10]},
        {
            "name": "vapour",
            "diffusivity": kappa / lewis,
            "initial": 0.005,
            "buoyancy": [0, ratio * lift / 0.01],
        },
    ]
    sides = {"left": {"scalar": {"T": 300, "vapour": 0.01}}, "right": {"scalar": {"T": 290, "vapour": 0}}}
    case = {"lattice": {"size": [cells, cells], "dx": side / cells}, "flow.viscosity": 1.5e-5}
    return case | {"species": species, "boundaries": sides | {"top": "wall"}, "run.steady": 1e-4}, kappa


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("lewis", "ratio", "nusselt", "sherwood"), [(2, 1, 5.252, 7.289), (2, -0.5, 3.958, 5.235)]
)
def test_double_diffusive_cavity(duet, lewis, ratio, nusselt, sherwood):
    """The references are from finite elements."""
    case, kappa = cavity(1e5, lewis, ratio)
    final = duet.run(case).final
    assert_close(-final["left.T_flux"] / (10 * kappa), nusselt, rel=0.015)
    assert_close(-final["left.vapour_flux"] / (0.01 * kappa / lewis), sherwood, rel=0.015)


def test_two_halves_of_a_buoyant_scalar_move_as_the_whole(duet):
    """While the flow is young and changes fast, and with one half in kelvin."""
    blob = "exp(-((x - 4e-3)^2 + (y - 3e-3)^2) / 2e-6)"
    case = WATER | {"lattice": {"size": [50, 60], "dx": 2e-4}, "boundaries.top": "wall", "run.time": 3}
    whole = duet.run(case | {"scalar": {"diffusivity": 2e-7, "initial": blob, "buoyancy": [0, 0.01]}})
    species = [
        {"name": "tracer", "diffusivity": 2e-7, "initial": blob},
        {"name": "T", "diffusivity": 2e-7, "initial": f"293 + 10 * {blob}", "buoyancy": [0, 2e-3]},
        {"name": "salt", "diffusivity": 2e-7, "initial": blob, "buoyancy": [0, -0.01]},
    ]
    halves = duet.run(case | {"species": species}, output="halves")
    assert_close(halves.last("uy"), whole.last("uy"), absolute=0.005 * whole.last("uy").max())
    assert_close(halves.last("tracer"), whole.last("scalar"), absolute=0.005)
    assert np.array_equal(halves.last("tracer") > 0.1, halves.last("salt") > 0.1)


def test_salt_fingers_grow_at_sterns_rate(duet):
    """Vertical fingers between uniform gradients, in a box that is tall beside them: Stern (1960)."""
    nu, kappa, diffusivity, width, height, warm, salty = 1e-6, 1.4e-7, 1.4e-8, 8e-3, 0.06, 0.08, 0.05
    wave = f"2e-6 * cos(2 * pi * x / {width}) * sin(pi * y / {height})"
    species = [
        {"name": "T", "diffusivity": kappa, "initial": f"{warm} * y", "buoyancy": [0, 1]},
        {"name": "S", "diffusivity": diffusivity, "initial": f"{salty} * y + {wave}", "buoyancy": [0, -1]},
    ]
    ends = {"type": "slip", "scalar": {"T": f"{warm} * y", "S": f"{salty} * y"}}
    case = {"lattice": {"size": [24, 180], "dx": width / 24}, "flow.viscosity": nu, "species": species}
    result = duet.run(
        case | {"boundaries": {"top": ends, "bottom": ends}, "run.time": 100, "output.interval": 25}
    )
    across, k2 = (2 * np.pi / width) ** 2, (2 * np.pi / width) ** 2 + (np.pi / height) ** 2
    share = across / k2
    modes = [[-nu * k2, share, -share], [-warm, -kappa * k2, 0], [-salty, 0, -diffusivity * k2]]
    speeds = np.abs(np.fft.rfft(result.read("uy")[:, 90], axis=-1)[:, 1])
    assert_close(np.log(speeds[4] / speeds[2]) / 50, np.linalg.eigvals(modes).real.max(), rel=0.02)


def test_two_salts_sink_through_an_aquifer_as_one(duet):
    patch = "exp(-((x - 20)^2 + (y - 22)^2) / 20)"
    case = WATER | {"lattice": {"size": [40, 30], "dx": 1}, "boundaries": {"top": "wall", "left": "wall"}}
    case |= {"medium": {"conductivity": 1e-4, "porosity": 0.3, "dispersivity": [0.5, 0.1]}, "run.time": 3e6}
    salt = {"diffusivity": 1e-9, "initial": patch}
    whole = duet.run(case | {"scalar": salt | {"buoyancy": [0, -0.2]}})
    species = [
        {"name": name, "buoyancy": [0, lift]} | salt
        for name, lift in (("dye", 0), ("A", -0.05), ("B", -0.15))
    ]
    parts = duet.run(case | {"species": species}, output="parts")
    assert np.abs(whole.last("scalar") - whole.read("scalar")[0]).max() > 0.2
    assert_close(parts.last("dye"), whole.last("scalar"), absolute=1e-3)


def busy(duet, kind):
    """Something of everything, with reactions that are due at odd moments."""
    case = {key: value for key, value in pulse_through_grains(duet, 47, 29).items() if "scalar" not in key}
    case["species"] = [
        {"name": "A", "diffusivity": 0.05, "initial": "x < 9"},
        {"name": "B", "diffusivity": 0.02, "initial": 0.5},
        {"name": "C", "diffusivity": 0.03, "retardation": 1.5},
    ]
    (post,) = case["geometry.shapes"]
    case["geometry.shapes"] = [post | {"scalar": {"A": post["scalar"]}}]
    case["reactions"] = [{"equation": "A + B -> C", "rate": 0.004}]
    inlet = {"velocity": [0.01, 0], "scalar_inflow": {"A": "t < 150", "B": 0.5}}
    case["boundaries"] = {"left": inlet, "right": {"pressure": 0}}
    case = {key: value for key, value in case.items() if not key.startswith("boundaries.")}
    if kind == "buoyant":
        case["species"][0] |= {"buoyancy": [0, 1e-4], "reference": 0}
        case["species"][2] |= {"buoyancy": [0, -2e-4], "reference": 0}
        case["boundaries"] = {}
    else:
        case["species"][1]["start"] = "steady-flow"
    if kind == "stiff":
        case["geometry.shapes"][0]["reacts"] = False
        case["reactions"] += [
            {"equation": "C -> A + B", "rate": 0.1, "surface": True},
            {"equation": "2 A <-> C", "rate": 100, "reverse_rate": 1},
        ]
    return case | {"run.steps": 300, "output.every": 100, "output.series_every": 33}


KINDS = ["frozen", "buoyant", "stiff"]


@pytest.mark.parametrize("kind", KINDS)
def test_same_bits_across_resumes_depths_and_threads(duet, kind):
    case = busy(duet, kind)
    for steps, depth in ((100, 1), (137, 3)):
        duet.run(case | {"run.steps": steps}, "--steps-per-pass", depth, "--instruction-set", "portable")
    assert_same_bits(duet.run(case, threads=2), duet.run(case, output="unbroken"))


@needs_mpi
@pytest.mark.parametrize("kind", KINDS)
def test_same_bits_on_ranks(duet, kind):
    assert_same_bits(run_on(duet, 3, busy(duet, kind), output="ranks"), duet.run(busy(duet, kind)))


@needs_emulator
@pytest.mark.parametrize("kind", KINDS)
def test_same_bits_on_the_emulated_gpu(duet, kind):
    case = busy(duet, kind) | {"run.steps": 45}
    process = duet.command(*duet.run_arguments(case, backend="cuda", output="gpu"), binary=EMULATED)
    assert_same_bits(Result(duet.directory / "gpu", process), duet.run(case))


def developing(**keys):
    """Its step is Duet's, and its flow is frozen on the way."""
    case = two_species(**keys) | {
        "lattice": {"size": [60, 30], "dx": 5e-5},
        "run.time": 10,
        "output.interval": 1,
    }
    case["species"] = [
        {"name": "dye", "diffusivity": 1e-8},
        {"name": "T", "diffusivity": 2e-8, "initial": 293},
    ]
    case["boundaries"]["left"] |= {"velocity": [5e-4, 0], "scalar_inflow": {"dye": 1, "T": 293}}
    del case["run.steps"]
    return case | {"reactions": [{"equation": "2 dye ->", "rate": 0.3}], "flow.initial_velocity": [5e-4, 0]}


def test_freezing_on_the_way_changes_little(duet):
    frozen = duet.run(developing())
    assert "goes on by itself" in frozen.stderr
    coupled = duet.run(developing() | {"run.accelerate": False}, output="coupled")
    assert_close(frozen.final["dye_total"], coupled.final["dye_total"], rel=0.01)
    assert_close(frozen.final["post.T_passed"], coupled.final["post.T_passed"], rel=0.01)


def test_results_are_named_for_the_species(duet):
    result = duet.run(two_species() | {"output.images": ["T"], "output.fields": ["dye", "T"]})
    with h5py.File(result.folder / "result.h5") as file:
        assert {"dye", "T"} <= set(file) and "scalar" not in file
    assert duetlbm.breakthrough(result.folder, species="T").iloc[0] == 293
    with pytest.raises(duetlbm.ResultError, match="dye"):
        duetlbm.breakthrough(result.folder)
    duet.command("report", result.folder)
    page = (result.folder / "report.html").read_text()
    assert "right: T" in page and "Scalar in the domain: dye" in page
    assert list((result.folder / "images").glob("T-*.png"))
    duet.run(heated_post(0, {}, scalar=DYE), "--overwrite")
    assert not list((result.folder / "images").glob("T-*.png"))


def test_a_species_is_set_by_its_name_and_tells_cases_apart(duet):
    duet.run(two_species(**{"run.steps": 10}))
    changed = duet.run(two_species(), "--set", "species.T.diffusivity=1e-7", status=None)
    assert "species[1]" in changed.stderr and "--overwrite" in changed.stderr


def test_simulation_writes_one_species():
    case = {
        "lattice": {"size": [8, 4], "dx": 1e-5},
        "flow": {"viscosity": 1e-6},
        "species": [{"name": "A", "diffusivity": 1e-9, "initial": 1}, {"name": "B", "diffusivity": 1e-9}],
        "reactions": [{"equation": "A + B -> 2 A", "rate": 100}],
    }
    with duetlbm.Simulation(case) as simulation:
        simulation.advance(13)
        start = simulation.time
        simulation["B"] = np.ones((4, 8))
        simulation.advance(1000)
        assert_close(simulation["B"], 2 / (1 + np.exp(200 * (simulation.time - start))), rel=1e-3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scalar.diffusivity": 1e-9}, "make this one of them"),
        ({"species": [{"diffusivity": 1e-9}]}, "needs a name"),
        ({"species": [{"name": "T"}]}, "diffusivity is required"),
        ({"species": [{"name": "H+"} | DYE]}, "cannot name a species"),
        ({"species": [{"name": "pressure"} | DYE]}, "already means something"),
        ({"species": [{"name": name} | DYE for name in ("T", "t")]}, "differ in more than their case"),
        ({"species": [{"name": f"S{i}"} | DYE for i in range(17)]}, "1 to 16"),
        ({"boundaries.top": {"scalar": {"dey": 1}}}, "no species 'dey' (did you mean dye?)"),
        ({"boundaries.top": {"scalar": {"T": 1}, "scalar_supply": 0}}, "both give T a condition"),
        ({"boundaries.left": {"velocity": [1e-3, 0], "scalar_inflow": {"dye": 1}}}, "Add T = 293"),
        ({"output.fields": ["scalar"]}, "dye, T"),
        ({"second_fluid.surface_tension": 0.03}, "one solute"),
    ],
)
def test_bad_species_are_refused(duet, change, message):
    assert message in duet.refuse(two_species() | change)
