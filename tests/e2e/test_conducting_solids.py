"""Solids that conduct heat, in SI and kelvin, and with no numerical key."""

import h5py
import numpy as np
import pytest
from harness import EMULATED, ROOT, TESTS_ALL, Result, assert_close, assert_same_bits, centres, needs_emulator
from launcher import needs_mpi, run_on
from scipy.special import erf

import duetlbm

WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}
KAPPA = 1.43e-7
STEADY = {"run.steady": 1e-4}


def held(**sides):
    return {"top": "wall", "left": "wall"} | {side: {"scalar": value} for side, value in sides.items()}


def rayleigh(fraction, ratio):
    """The square array's series, by Perrins, McKenzie & McPhedran (1979)."""
    f, t = fraction, (1 + ratio) / (1 - ratio)
    return 1 - 2 * f / (t + f - 0.305827 * f**4 * t / (t * t - 1.402958 * f**8) - 0.013362 * f**8 / t)


@pytest.mark.parametrize(
    ("fraction", "ratio"), [(0.5, 1e-3), (0.3, 0.1), (0.5, 2), (0.6, 10), (0.5, 50), (0.6, 1e4)]
)
def test_square_array_of_cylinders(duet, fraction, ratio):
    side = 6.4e-3
    case = {"lattice": {"size": [64, 64], "dx": side / 64}, "boundaries": held(left=303, right=293)}
    case["geometry.shapes"] = [{"circle": [side / 2, side / 2, side * np.sqrt(fraction / np.pi)]}]
    case["scalar"] = {"diffusivity": KAPPA, "initial": 293, "solid": {"conductivity": ratio, "capacity": 0.8}}
    final = duet.run(WATER | case | STEADY).final
    assert_close(final["right.scalar_flux"] / (10 * KAPPA), rayleigh(fraction, ratio), rel=0.005)
    assert_close(final["left.scalar_flux"], -final["right.scalar_flux"], rel=0.002)


def cavity(size, rayleigh_number, prandtl, box, ratio):
    """Air, hot on the left."""
    nu, height = 1.5e-5, 0.05
    kappa = nu / prandtl
    case = {"lattice": {"size": size, "dx": height / size[1]}, "flow": {"viscosity": nu, "density": 1.2}}
    case["geometry.shapes"] = [
        {"box": [height * x for x in box], "solid": {"conductivity": ratio, "capacity": 1500}}
    ]
    lift = rayleigh_number * nu * kappa / (10 * height**3)
    case["scalar"] = {"diffusivity": kappa, "initial": 298, "buoyancy": [0, lift]}
    return case | {"boundaries": held(left=303, right=293)} | STEADY, kappa


@pytest.mark.parametrize(("ratio", "nusselt"), [(0.2, 4.623), (5, 4.318)])
def test_cavity_of_house(duet, ratio, nusselt):
    """House, Beckermann & Smith (1990), at Ra 1e5."""
    case, kappa = cavity([64, 64], 1e5, 0.71, [0.25, 0.25, 0.75, 0.75], ratio)
    assert_close(duet.run(case).final["right.scalar_flux"] / (10 * kappa), nusselt, rel=0.01)


@pytest.mark.parametrize(
    ("grashof", "ratio", "nusselt"), [(1e5, 25, 3.908), (1e6, 5, 5.847)][: 1 + TESTS_ALL]
)
def test_cavity_of_kaminski_and_prakash(duet, grashof, ratio, nusselt):
    case, kappa = cavity([96, 80], 0.7 * grashof, 0.7, [1, -1, 2, 2], ratio)
    assert_close(duet.run(case).final["right.scalar_flux"] / (10 * kappa), nusselt, rel=0.02)


@pytest.mark.parametrize("ratio", [0.3, 670])
def test_heated_wire_in_a_cooled_bore(duet, ratio):
    dx, middle, inner, outer, source = 1e-4, (2.43e-3, 2.37e-3), 8e-4, 2.2e-3, 5
    wire = {"name": "wire", "circle": [*middle, inner], "solid": {"conductivity": ratio, "source": source}}
    case = {"lattice": {"size": [48, 48], "dx": dx}, "scalar": {"diffusivity": KAPPA, "initial": 293}}
    case["geometry.shapes"] = [wire, {"circle": [*middle, outer], "outside": True, "scalar": 293}]
    result = duet.run(WATER | case | STEADY | {"probes": [{"name": "core", "at": list(middle)}]})
    y, x = np.meshgrid(dx * centres(48) - middle[1], dx * centres(48) - middle[0], indexing="ij")
    r, rise = np.hypot(x, y), source * inner**2 / (2 * KAPPA)
    exact = rise * (np.log(outer / np.maximum(r, inner)) + np.maximum(1 - (r / inner) ** 2, 0) / (2 * ratio))
    assert_close(result.last("scalar")[r < outer] - 293, exact[r < outer], absolute=0.01 * exact.max())
    assert_close(-result.final["wire.scalar_flux"], source * np.pi * inner**2, rel=0.005)
    assert_close(result.final["core.scalar"] - 293, exact.max(), rel=0.01)
    assert np.array_equal(result.read("solid"), 2 * (r < inner) + (r > outer))


@pytest.mark.parametrize(("ratio", "capacity"), [(670, 0.82), (25, 0.9), (0.3, 0.4)])
def test_hot_block_meets_cold_water(duet, ratio, capacity):
    """Copper, steel and plastic: the face takes the mean that their effusivities weigh."""
    cells, dx = 400, 1e-4
    face, speed = 300.3 * dx, ratio / capacity * KAPPA
    time = min((face / 5) ** 2 / speed, 25)
    dx_water = (np.arange(cells) + 0.5) * dx - face
    block = {"box": [-1, -1, face, 1], "solid": {"conductivity": ratio, "capacity": capacity}}
    case = {"lattice": {"size": [cells, 4], "dx": dx}, "geometry.shapes": [block], "boundaries.left": "wall"}
    case["scalar"] = {"diffusivity": KAPPA, "initial": f"293 + 60 * (x < {face})"}
    result = duet.run(WATER | case | {"run.time": time})
    share = 1 / (1 + 1 / np.sqrt(ratio * capacity))
    inside, outside = (erf(np.abs(dx_water) / (2 * np.sqrt(d * time))) for d in (speed, KAPPA))
    exact = 293 + 60 * np.where(dx_water < 0, share + (1 - share) * inside, share * (1 - outside))
    assert_close(result.last("scalar")[0], exact, absolute=1.2)
    totals = result.series["scalar_total"]
    assert abs(totals[-1] - totals[0]) < 1e-4 * 60 * face * 4 * dx
    assert result.series["scalar_max"].max() < 353.01
    assert result.series["scalar_min"].min() > 292.99


@pytest.mark.parametrize("time", [0.02, 0.2])
def test_copper_bar_is_heated_at_its_end(duet, time):
    solid = {"conductivity": 668, "capacity": 0.825}
    case = {"lattice": {"size": [200, 40], "dx": 1e-4}, "geometry.shapes": [{"box": [-1, -1, 1, 3.9e-3]}]}
    case |= {"scalar": {"diffusivity": KAPPA, "initial": 293, "solid": solid}, "boundaries": held(left=353)}
    result = duet.run(WATER | case | {"run.time": time})
    exact = 353 - 60 * erf(1e-4 * centres(200) / (2 * np.sqrt(668 / 0.825 * KAPPA * time)))
    assert_close(result.last("scalar")[0], exact, absolute=0.015 * 60)
    assert result.series["scalar_max"].max() < 353.01


def test_tilted_fin_in_a_picture(duet):
    """A strip of metal that spans the gap conducts by its true width."""
    y, x = np.meshgrid(centres(40), centres(80), indexing="ij")
    height = (np.abs((y - x / 2 + 20) % 40 - 20) * 2 / 5**0.5) - 2
    case = {"geometry": {"image": duet.write_image(np.clip(0.5 - height, 0, 1)), "pixel": 1e-4}}
    case["scalar"] = {"diffusivity": KAPPA, "initial": 293, "solid": {"conductivity": 2000}}
    final = duet.run(
        WATER | case | STEADY | {"boundaries": {"left": {"scalar": 303}, "right": {"scalar": 293}}}
    ).final
    length = 80 * 5**0.5 / 2 - 0.5  # the slanted ends shorten it a little
    assert_close(final["right.scalar_flux"], 2000 * KAPPA * 10 * 4 / length, rel=0.03)


def slab(solid, fluid=KAPPA, **sides):
    case = {"lattice": {"size": [20, 4], "dx": 1e-3}, "geometry.shapes": [{"box": [-1, -1, 0.012, 1]}]}
    return (
        WATER
        | case
        | {"scalar": {"diffusivity": fluid, "initial": 293, "solid": solid}, "boundaries": held(**sides)}
    )


STEEL_IN_AIR = {"conductivity": 600, "capacity": 3000}


def test_slow_solid_is_not_called_steady(duet):
    result = duet.run(slab(STEEL_IN_AIR, 2e-5, right=373) | {"run.steady": 1e-2, "run.time": 60}, status=4)
    assert result.final["scalar_min"] < 300


def test_steady_slab_is_called_so(duet):
    final = duet.run(slab(STEEL_IN_AIR, 2e-5, left=373, right=353) | STEADY).final
    assert_close(final["right.scalar_flux"], 2e-5 * 20 * 4 / (12 / 600 + 8), rel=1e-3)


def test_resumed_run_keeps_its_capacities(duet):
    case = slab(STEEL_IN_AIR, 2e-5, left=373, right=353)
    duet.run(case | STEADY)
    assert "run.from" in duet.run(case | {"run.time": 1e4}, status=2).stderr
    duet.run(case | {"run.time": 5}, output="timed")
    series = duet.run(case | STEADY, output="timed").series
    assert series["scalar_min"].min() > 292.99 and series["scalar_max"].max() < 373.01


def test_jump_of_a_side_does_not_ring(duet):
    case = slab({"conductivity": 668, "capacity": 0.83}, left="293 + 80 * (t > 5)")
    series = duet.run(case | {"run.time": 10, "output.series_every": 3}).series
    assert 372 < series["scalar_max"].max() < 373.01


def test_every_row_follows_the_solid(duet):
    case = slab({"conductivity": 668, "capacity": 0.83}, left=373) | {"run.time": 30}
    case |= {"lattice": {"size": [400, 4], "dx": 1e-3}, "geometry.shapes": [{"box": [-1, -1, 0.39, 1]}]}
    series = duet.run(case | {"probes": [{"name": "p", "at": [5.5e-3, 2e-3]}]}).series[1:]
    exact = 373 - 80 * erf(5.5e-3 / (2 * np.sqrt(668 / 0.83 * KAPPA * series["time"])))
    assert_close(series["p.scalar"], exact, absolute=0.02 * 80)


def sink(kind, steps=300):
    pins = [{"circle": [14.3 + 17 * i, 11 + 6 * i, 4.2], "name": f"pin{i}"} for i in range(2)]
    pins[1]["solid"] = {"conductivity": 0.2, "capacity": "2 + x / 50", "source": 1e-3}
    case = {"lattice.size": [47, 29], "flow.viscosity": 0.05, "run.steps": steps, "output.every": 100}
    case["geometry.shapes"] = [*pins, {"box": [-1, -1, 60, 3.3]}, {"circle": [40, 24, 2.5], "scalar": 0.5}]
    case["scalar"] = {
        "diffusivity": 0.01,
        "initial": "y < 8",
        "solid": {"conductivity": 300, "capacity": 0.8},
    }
    case["boundaries"] = {
        "left": {"velocity": [0.02, 0], "scalar": 0},
        "right": {"pressure": 0},
        "bottom": {"scalar": "1 - 0.2 * sin(t / 50)^2"},
    }
    if kind == "frozen":
        case["scalar"]["start"] = "steady-flow"
    if kind == "species":
        heat = case.pop("scalar") | {"name": "T", "buoyancy": [0, 1e-4], "reference": 0}
        case["species"] = [heat, {"name": "dye", "diffusivity": 0.02}]
        pins[1]["solid"] = {"T": pins[1]["solid"]}
    return case


KINDS = ["coupled", "frozen", "species"]


@pytest.mark.parametrize("kind", KINDS)
def test_same_bits_across_resumes_depths_and_threads(duet, kind):
    for steps, depth in ((100, 1), (137, 3)):
        duet.run(sink(kind, steps), "--steps-per-pass", depth, "--instruction-set", "portable")
    assert_same_bits(duet.run(sink(kind), threads=2), duet.run(sink(kind), output="unbroken"))


@needs_mpi
@pytest.mark.parametrize("kind", KINDS)
def test_same_bits_on_ranks(duet, kind):
    assert_same_bits(run_on(duet, 3, sink(kind), output="ranks"), duet.run(sink(kind)))


@needs_emulator
@pytest.mark.parametrize("kind", [*KINDS, "marching"])
def test_same_bits_on_the_emulated_gpu(duet, kind):
    case = sink(kind, 20)
    if kind == "marching":  # which needs room without special cells
        case |= {"lattice.size": [96, 64], "boundaries": {}, "flow.acceleration": [1e-4, 0]}
        for shape in case["geometry.shapes"]:
            shape.pop("name", None)
    arguments = duet.run_arguments(case, "--steps-per-pass", 3, backend="cuda", output="gpu")
    process = duet.command(*arguments, binary=EMULATED)
    assert_same_bits(Result(duet.directory / "gpu", process), duet.run(case))


def test_heat_sink_example_carries_its_power_away(duet):
    final = duet.run(ROOT / "config" / "pin_fins.cfg").final
    assert_close((final["right.scalar_mean"] - 293) * 4.18e6 * 0.01 * 1.5e-3, 200, rel=0.01)
    assert final["scalar_max"] > final["right.scalar_mean"] + 1


def test_results_and_python_have_the_solids_values(duet):
    result = duet.run(sink("species"))
    solid = result.read("solid")
    assert result.last("T")[solid == 2].min() > 0
    assert not result.last("T")[solid == 1].any()
    assert not result.last("dye")[solid > 0].any()
    assert not result.last("ux")[solid > 0].any()
    duet.command("report", result.folder)
    duet.command("export", result.folder, "--output", "whole.h5")
    with h5py.File(duet.directory / "whole.h5") as file:
        assert np.array_equal(file["solid"], solid)
    with duetlbm.open(result.folder) as dataset:
        assert np.array_equal(dataset.conducting, solid == 2)
        assert np.array_equal(dataset.solid, solid > 0)


def test_simulation_writes_and_keeps_the_solids_values():
    case = {"lattice": {"size": [24, 24]}, "flow": {"viscosity": 0.1}}
    case |= {"geometry": {"shapes": [{"circle": [12, 12, 6]}]}}
    case["scalar"] = {"diffusivity": 0.1, "solid": {"conductivity": 20, "capacity": 3}}
    with duetlbm.Simulation(case) as run:
        run["scalar"] = run.solid
        assert np.array_equal(run["scalar"], run.solid)
        run.advance(5000)
        solid = 3 * np.pi * 36
        assert_close(run["scalar"], solid / (solid + 576 - solid / 3), rel=0.01)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("solid", {"capacity": 2}, "conductivity is required"),
        ("solid", {"conductivity": 400, "capacity": 3.45e6}, "ratio to the fluid's"),
        ("solid", {"conductivity": "y - 2"}, "ratio to the fluid's"),
        ("decay", 1e-3, "do not work with decay"),
    ],
)
def test_bad_solid_is_refused(duet, key, value, message):
    case = sink("coupled")
    case["scalar"][key] = value
    assert message in duet.refuse(case)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"circle": [30, 4, 2], "scalar": 1}, "touches one that conducts"),
        ({"circle": [5, 20, 2], "scalar": 1, "solid": {"conductivity": 2}}, "keep one of solid and scalar"),
        ({"circle": [5, 20, 2], "velocity": [0.01, 0]}, "must be at rest"),
    ],
)
def test_bad_shape_is_refused(duet, shape, message):
    case = sink("coupled")
    case["geometry.shapes"].append(shape)
    assert message in duet.refuse(case)


@pytest.mark.parametrize("order", [1, -1])
def test_reactions_of_others_leave_the_heat_alone(duet, order):
    case = sink("coupled", 120)
    alone = duet.run(case, output="alone").last("scalar")
    others = [
        {"name": "A", "diffusivity": 0.02, "initial": "x < 20"},
        {"name": "B", "diffusivity": 0.01, "initial": 1},
    ]
    case["species"] = [case.pop("scalar") | {"name": "T"}, *others][::order]
    case["reactions"] = [{"equation": "A + B ->", "rate": "inf"}, {"equation": "-> A", "rate": 1e-4}]
    pin = case["geometry.shapes"][1]
    pin["solid"] = {"T": pin["solid"]}
    assert_close(duet.run(case).last("T"), alone, absolute=1e-5)
