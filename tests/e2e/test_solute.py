"""A solute in two fluids, against closed forms, in SI units."""

import numpy as np
import pytest
from harness import TESTS_ALL, WALLS, assert_close, assert_same_bits, centres
from in_memory import simulate
from scipy.special import ive, kve

DX, D = 1e-6, 1e-9

# At rest, and so thin that only the solute limits the time step.
STILL = {
    "lattice.dx": DX,
    "flow.density": 1000,
    "flow.viscosity": 1e-9,
    "second_fluid.surface_tension": 1e-10,
    "scalar.diffusivity": D,
}
WATER = {"lattice.dx": 2e-5, "flow.density": 1000, "flow.viscosity": 1e-6, "scalar.diffusivity": D}
OIL = {"second_fluid.surface_tension": 0.03, "second_fluid.density": 800, "second_fluid.viscosity": 3e-6}
AIR = {"second_fluid.surface_tension": 0.072, "second_fluid.density": 1.2, "second_fluid.viscosity": 1.5e-5}


def invert(transform, time, terms=24):
    """A Laplace transform, on the fixed Talbot contour of Abate and Valko."""
    angle = np.arange(1, terms) * np.pi / terms
    radius, cotangent = 0.4 * terms / time, 1 / np.tan(angle)
    points = radius * np.append(1, angle * (cotangent + 1j))
    weights = np.append(0.5, 1 + 1j * (angle + (angle * cotangent - 1) * cotangent))
    return (
        radius
        / terms
        * sum(w * np.exp(s * time) * transform(s) for s, w in zip(points, weights, strict=True)).real
    )


def in_second_fluid(result, partition):
    """For each cell of the lattice."""
    phase = result.last("phase")
    return (result.last("scalar") * partition * phase / (1 - phase + partition * phase)).mean()


class Stripes:
    """Equal layers of the two fluids, across x or at 27 degrees to that."""

    def __init__(self, tilted):
        self.size = [160, 80] if tilted else [72, 2]
        self.wave = np.array([1 / self.size[0], tilted / self.size[1]])
        self.half_width = 0.25 / np.hypot(*self.wave)
        self.x, self.y = np.meshgrid(*map(centres, self.size))
        turn = (self.wave[0] * self.x + self.wave[1] * self.y) % 1
        self.is_second = turn < 0.5
        self.from_middle = (turn % 0.5 - 0.25) * 4 * self.half_width
        self.angle = f"2 * pi * ({self.wave[0]} * x + {self.wave[1]} * y) / {DX}"
        self.keys = STILL | {"lattice.size": self.size, "second_fluid.initial": f"sin({self.angle}) > 0"}


@pytest.mark.parametrize(
    ("partition", "ratio", "tilted"),
    [
        (1, 0.1, False),
        (30, 1, False),
        (0.03, 1, False),
        (0.03, 10, False),
        (30, 0.5, False),
        (30, 1, True),
        *[(0.03, 1.5, True), (1, 0.2, True), (30, 1000, False)] * TESTS_ALL,
    ],
)
def test_solute_diffuses_across_a_flat_interface(duet, partition, ratio, tilted):
    """Lengths are in cells, and times in cells^2 over the first fluid's diffusivity."""
    stripes, time = Stripes(tilted), 200 / min(ratio, 1)
    keys = {
        "scalar.partition": partition,
        "scalar.second_diffusivity": ratio * D,
        "run.time": time * DX**2 / D,
    }
    result = duet.run(stripes.keys | keys | {"scalar.initial": f"sin({stripes.angle}) < 0"})

    def solution(s):
        rates = np.sqrt(s), np.sqrt(s / ratio)
        first, second = (rate * np.tanh(rate * stripes.half_width) for rate in rates)
        on_interface = first / (first + partition * ratio * second) / s
        shapes = [np.cosh(rate * stripes.from_middle) / np.cosh(rate * stripes.half_width) for rate in rates]
        return np.where(
            stripes.is_second,
            partition * on_interface * shapes[1],
            1 / s + (on_interface - 1 / s) * shapes[0],
        )

    exact, scalar = invert(solution, time), result.last("scalar")
    assert_close(in_second_fluid(result, partition), (exact * stripes.is_second).mean(), rel=0.03)
    for fluid, start in (False, 1), (True, 0):
        bulk = (stripes.is_second == fluid) & (np.abs(stripes.from_middle) < stripes.half_width - 6)
        assert_close(scalar[bulk], exact[bulk], absolute=0.03 * np.abs(exact[bulk] - start).max())


@pytest.mark.parametrize(("partition", "peclet", "tolerance"), [(3, 10, 0.01), (30, 10, 0.05)])
def test_moving_interfaces_pass_what_those_at_rest_do(duet, partition, peclet, tolerance):
    """Two go 28 times round the lattice. The tolerance is of the jump in each fluid."""
    cells, time = 144, 28 * 144 / peclet
    second, speed = f"(x < {cells / 2 * DX})", peclet * D / DX
    keys = {"lattice.size": [cells, 1], "second_fluid.initial": second, "scalar.initial": f"1 - {second}"}
    keys |= {
        "flow.initial_velocity": [speed, 0],
        "flow.viscosity": 5e-9,
        "second_fluid.surface_tension": 5e-7,
    }
    result = duet.run(STILL | keys | {"scalar.partition": partition, "run.time": time * DX**2 / D})
    x, half_width, jump = centres(cells), cells / 4, partition / (1 + partition)
    middle = np.angle(result.last("phase")[0] @ np.exp(2j * np.pi * x / cells)) * cells / (2 * np.pi)
    is_first, from_edge = np.divmod((x - middle + half_width) % cells, 2 * half_width)
    from_middle = from_edge - half_width
    reached = invert(lambda s: np.cosh(np.sqrt(s) * from_middle) / np.cosh(np.sqrt(s) * half_width) / s, time)
    exact, bulk = np.where(is_first, 1 - jump * reached, jump * reached), np.abs(from_middle) < half_width - 6
    assert_close(result.last("scalar")[0, bulk], exact[bulk], absolute=tolerance * jump)


def test_interface_is_a_sealed_wall_at_partition_0(duet):
    """A wave along and across a tilted layer decays as it would between walls."""
    stripes, time = Stripes(True), 40
    along = 2 * np.pi * np.array([4, -2]) / 160
    wave = f"cos({stripes.angle}) * cos(({along[0]} * x + {along[1]} * y) / {DX})"
    keys = {"scalar.partition": 0, "scalar.initial": f"1 + {wave}", "run.time": time * DX**2 / D}
    result = duet.run(stripes.keys | keys)
    across = 2 * np.pi * stripes.wave
    shape = np.cos(across[0] * stripes.x + across[1] * stripes.y) * np.cos(
        along[0] * stripes.x + along[1] * stripes.y
    )
    exact = 1 + shape * np.exp(-(along @ along + across @ across) * time)
    phase, scalar = result.last("phase"), result.last("scalar")
    assert_close(scalar[phase < 0.5], (exact * (1 - phase))[phase < 0.5], absolute=0.005)
    assert_close(scalar[phase > 0.9995], 0)


@pytest.mark.parametrize(("partition", "ratio"), [(30, 1), *[(0.03, 2)] * TESTS_ALL])
def test_drop_takes_up_solute(duet, partition, ratio):
    radius, time, cells = 20, 250, 128
    drop = f"((x / {DX} - 55.3)^2 + (y / {DX} - 56.4)^2 < {radius**2})"
    keys = {
        "scalar.partition": partition,
        "scalar.second_diffusivity": ratio * D,
        "scalar.initial": f"1 - {drop}",
    }
    result = duet.run(
        STILL
        | keys
        | {"lattice.size": [cells] * 2, "second_fluid.initial": drop, "run.time": time * DX**2 / D}
    )

    def uptake(s):
        outer, inner = np.sqrt(s), np.sqrt(s / ratio)
        outside = outer * kve(1, outer * radius) / kve(0, outer * radius)
        inside = partition * ratio * inner * ive(1, inner * radius) / ive(0, inner * radius)
        return 2 * np.pi * radius / (1 / outside + 1 / inside) / s**2

    assert_close(in_second_fluid(result, partition) * cells**2, invert(uptake, time), rel=0.03)


def carried_drop(fluid, partition, initial):
    """It goes 20 cells at a cell Peclet number of 5000."""
    drop = "sqrt((x - 4e-4)^2 + (y - 4e-4)^2) < 2.2e-4"
    return (
        WATER
        | fluid
        | {
            "lattice.size": [40, 40],
            "flow.initial_velocity": [0.2, 0.15],
            "second_fluid.initial": drop,
            "scalar.partition": partition,
            "scalar.initial": initial.format(drop=f"({drop})"),
            "run.time": 1.6e-3,
            "output.interval": 2e-4,
        }
    )


@pytest.mark.parametrize(("fluid", "partition"), [(OIL, 0), (OIL, 0.03), *[(AIR, 0), (AIR, 30)] * TESTS_ALL])
def test_equilibrium_stays_while_a_drop_moves_through_it(duet, fluid, partition):
    """A side that is open makes the recorded phase a share, free of the compression."""
    keys = carried_drop(fluid, partition, f"{{drop}} ? {partition} : 1") | {"lattice.size": [56, 36]}
    sides = {"left": {"velocity": [0.2, 0], "scalar_inflow": 1}, "right": {"pressure": 0}}
    result = duet.run(keys | {"flow.initial_velocity": [0.2, 0], "boundaries": sides})
    phase, scalar = result.read("phase").astype(float), result.read("scalar")
    assert np.abs(phase[-1] - phase[0]).max() > 0.99
    if partition > 0:
        assert_close(scalar, 1 - phase + partition * phase, rel=1e-5)
    else:
        assert_close(scalar, np.maximum(1 - phase / 0.999, 0), absolute=1e-5)


@pytest.mark.parametrize(("fluid", "partition"), [(OIL, 0), (OIL, 30), (AIR, 0), (AIR, 0.03)])
def test_sharp_front_stays_in_range_and_is_conserved(duet, fluid, partition):
    result = duet.run(carried_drop(fluid, partition, f"(x > 4e-4) * ({{drop}} ? {partition} : 1)"))
    phase, scalar = result.read("phase"), result.read("scalar")
    assert "cell Peclet 5e+03" in result.stdout
    assert scalar.min() >= 0
    assert scalar.max() <= max(partition, 1) * (1 + 1e-5)
    assert_close(result.series["scalar_total"], result.series["scalar_total"][0], rel=1e-7)
    # The field leaves out the lattice fluid's compression, which is 1% in the drop of oil.
    assert_close(scalar[-1].sum() * 2e-5**2, result.final["scalar_total"], rel=0.02)
    if partition == 0:
        assert_close(scalar[phase > 0.9995], 0)


def test_nothing_crosses_a_moving_layer_at_partition_0(duet):
    layers = "abs(abs(x - 8e-4) - 4e-4) < 1.6e-4"
    keys = carried_drop(OIL, 0, "abs(x - 8e-4) < 4e-4") | {"second_fluid.initial": layers}
    result = duet.run(keys | {"lattice.size": [80, 2], "run.time": 8e-3, "scalar.diffusivity": 1e-6})
    scalar, from_middle = result.last("scalar"), np.abs(centres(80) - 40)
    assert_close(scalar[:, from_middle < 6], 1, rel=0.01)
    assert scalar[:, from_middle > 20].max() < 1e-9


def test_real_diffusivity_survives_single_precision(duet):
    """It is 8e-6 cells^2 a step, and changes a cell by less than its last digit."""
    keys = WATER | OIL | {"lattice.size": [64, 1], "run.time": 0.02}
    result = duet.run(keys | {"scalar.initial": "1 + 0.5 * sin(2 * pi * x / 1.28e-3)"})
    first, last = result.read("scalar").astype(float)[[0, -1], 0] @ np.sin(2 * np.pi * centres(64) / 64)
    assert_close(np.log(first / last), D * (2 * np.pi / 1.28e-3) ** 2 * 0.02, rel=0.005)


def test_layers_between_fixed_values_resist_in_series(duet):
    keys = STILL | WALLS | {"lattice.size": [40, 3], "second_fluid.initial": f"x > {24 * DX}", "run.time": 4}
    keys |= {"boundaries.left": {"scalar": 2}, "boundaries.right": {"scalar": 5}}
    keys |= {
        "scalar.partition": 10,
        "scalar.second_diffusivity": D / 2,
        "probes": [{"name": "cut", "x": 9 * DX}],
    }
    final = duet.run(keys).final
    flux = 3 * (2 - 5 / 10) / (24 / D + 16 / (10 * D / 2))
    fluxes = [-final["left.scalar_flux"], final["cut.scalar_flux"], final["right.scalar_flux"]]
    assert_close(fluxes, flux, rel=0.01)


SLUGS = (
    WATER
    | OIL
    | {
        "lattice.size": [64, 16],
        "scalar.partition": 0,
        "boundaries.left": {"velocity": [0.1, 0], "phase": "t > 3e-3 && t < 8e-3", "scalar_inflow": 2},
        "boundaries.right": {"pressure": 0},
        "boundaries.bottom": "slip",
        "boundaries.top": "slip",
        "probes": [{"name": "cut", "x": 3.2e-4}, {"name": "p", "at": [1e-4, 1e-4]}],
        "run.time": 0.016,
    }
)


def test_slugs_bring_solute_only_in_the_fluid_that_holds_it(duet):
    result = duet.run(SLUGS)
    series, final = result.series, result.final
    fed = 2 * 0.1 * 3.2e-4 * 0.011
    assert_close(-final["left.scalar_passed"], fed, rel=1e-3)
    passed = series["left.scalar_passed"] + series["right.scalar_passed"]
    assert_close(series["scalar_total"] + passed, 0, absolute=1e-6 * fed)
    upstream = result.last("scalar")[:, :16].sum() * 2e-5**2
    assert_close(final["cut.scalar_passed"], fed - upstream, rel=5e-3)
    assert_close([final["p.scalar"], final["left.scalar_mean"], series["scalar_max"].max()], 2, rel=1e-3)


@pytest.mark.parametrize("partition", [0, 30])
def test_equilibrium_outlasts_drainage_past_grains(duet, partition):
    grains = [{"circle": [x * 2e-5, y * 2e-5, 9e-5]} for x, y in [(12.3, 3.1), (13.6, 20.4), (25.2, 11.7)]]
    oil = "t < 4e-3"
    keys = {"lattice.size": [40, 24], "geometry.shapes": grains, "second_fluid.contact_angle": 140}
    keys |= {"scalar.partition": partition, "scalar.initial": 1, "run.time": 8e-3, "output.interval": 1e-3}
    inlet = {"velocity": [0.1, 0], "phase": oil, "scalar_inflow": f"{oil} ? {partition} : 1"}
    sides = {"left": inlet, "right": {"pressure": 0}, "bottom": "wall", "top": "wall"}
    result = duet.run(WATER | OIL | keys | {"boundaries": sides})
    phase, scalar = (result.read(name)[:, result.fluid].astype(float) for name in ("phase", "scalar"))
    series = result.series
    assert series["saturation"].max() > 0.4
    expected = 1 - phase + partition * phase if partition else np.maximum(1 - phase / 0.999, 0)
    assert_close(scalar, expected, rel=1e-4, absolute=1e-5)
    budget = series["scalar_total"] + series["left.scalar_passed"] + series["right.scalar_passed"]
    assert_close(budget, budget[0], absolute=1e-6 * series["scalar_total"].max())


def test_inlet_must_say_what_it_brings_unless_that_can_hold_none(duet):
    keys = SLUGS | {"scalar.initial": 1, "boundaries.left": {"velocity": [0.1, 0], "phase": 1}}
    duet.check(keys)
    assert "Give that side scalar_inflow" in duet.refuse(keys | {"scalar.partition": 2})


def test_layer_as_thin_as_the_interface_is_warned_of(duet):
    keys = Stripes(False).keys | {"scalar.partition": 30}
    assert "diffuses 5 cells" in duet.check(keys | {"run.time": 25 * DX**2 / D}).stderr
    assert "warning" not in duet.check(keys | {"run.time": 200 * DX**2 / D}).stderr


def test_resumed_run_has_the_same_bits(duet):
    keys = {key: value for key, value in SLUGS.items() if key != "run.time"} | {"scalar.partition": 3}
    keys |= {"output.every": 400, "output.series_every": 100}
    whole = duet.run(keys | {"run.steps": 1200}, output="whole")
    duet.run(keys | {"run.steps": 400})
    assert_same_bits(duet.run(keys | {"run.steps": 1200}), whole)


@pytest.mark.parametrize("partition", [0, 1])
def test_decay_and_source_follow_their_equation(duet, partition):
    keys = {"scalar.partition": partition, "scalar.initial": 1, "scalar.decay": 20, "scalar.source": 60}
    result = duet.run(Stripes(False).keys | keys | {"run.time": 0.05})
    holding = 1 if partition else np.maximum(1 - result.last("phase") / 0.999, 0)
    assert_close(result.last("scalar"), (3 - 2 * np.exp(-1)) * holding, absolute=1e-4)


@pytest.mark.filterwarnings("ignore::duetlbm.DuetWarning")
def test_field_can_be_written_and_outlasts_other_writes():
    simulation = simulate(carried_drop(OIL, 3, "1 + 2 * {drop}"))
    simulation.advance(50)
    doubled = 2 * simulation["scalar"]
    simulation["scalar"] = doubled
    assert_close(simulation["scalar"], doubled, rel=1e-6)
    simulation["uy"] = 0
    simulation.advance(200)
    assert_close([simulation["scalar"].min(), simulation["scalar"].max()], [2, 6], rel=2e-3)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scalar.buoyancy": [0, 1]}, "scalar.buoyancy: is not supported beside second_fluid"),
        ({"scalar.retardation": 2}, "scalar.retardation: is not supported"),
        ({"scalar.wall_reaction": 1e-3}, "scalar.wall_reaction: is not supported"),
        ({"scalar.start": "steady-flow"}, "two fluids cannot be frozen"),
        ({"scalar.decay": "x"}, "scalar.decay: cannot vary in space"),
        ({"scalar.partition": -1}, "scalar.partition"),
        ({"run.steady": 1e-3}, "run.steady: does not watch"),
        (
            {"boundaries.top": {"wall_reaction": 1}},
            "top.wall_reaction: beside second_fluid, solids are sealed",
        ),
        ({"geometry.shapes": [{"circle": [0, 0, 3e-6], "scalar": 1}]}, "solids are sealed"),
        ({"boundaries.top": {"scalar": "log(-x)"}}, "boundaries.top.scalar"),
        ({"lattice.dt": 2e-4}, "is 0.2 cells^2 a step; beside second_fluid the most is 0.1. Set lattice.dt"),
    ],
)
def test_what_is_not_supported_is_refused(duet, keys, message):
    assert message in duet.refuse(STILL | {"lattice.size": [16, 16], "run.steps": 1} | keys)


def test_partition_needs_a_second_fluid(duet):
    keys = WATER | {"lattice.size": [8, 8], "run.steps": 1, "scalar.partition": 2}
    assert "needs second_fluid" in duet.refuse(keys)
