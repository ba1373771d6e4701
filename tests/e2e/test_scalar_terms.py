"""Decay, sources, sorption, reactive walls and buoyancy."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close, centres
from samples import discs
from turning import Strip

STILL = DOUBLE | {"flow.viscosity": 0.1, "scalar.diffusivity": 0.1}


@pytest.mark.parametrize("retardation", [1, 2.5])
def test_decay_takes_dissolved_and_sorbed_alike(duet, start, retardation):
    scalar = {"scalar.initial": 3, "scalar.decay": 1e-3, "scalar.retardation": retardation}
    series = duet.run(STILL | start | scalar | {"lattice.size": [5, 4], "run.time": 2000}).series
    assert_close(series["scalar_max"], 3 * np.exp(-1e-3 * series["time"]), rel=1e-5)
    assert_close(series["scalar_total"], 20 * retardation * series["scalar_max"], rel=1e-12)


@pytest.mark.parametrize("retardation", [1, 2.5])
def test_source_adds_to_the_fluid_and_the_solid_takes_its_share(duet, start, retardation):
    scalar = {"scalar.source": 0.002, "scalar.retardation": retardation}
    series = duet.run(STILL | start | scalar | {"lattice.size": [5, 4], "run.time": 500}).series
    assert_close(series["scalar_max"], 0.002 * series["time"] / retardation, absolute=1e-12)


def test_source_field_balances_diffusion_and_decay(duet, start):
    k = 2 * np.pi / 48
    scalar = {"scalar.source": f"1e-3 * sin({k} * y)", "scalar.decay": 5e-4}
    result = duet.run(STILL | start | scalar | {"lattice.size": [3, 48], "run.steady": 1e-7})
    amplitude = 1e-3 / (5e-4 + 0.1 * k * k)
    assert_close(result.last("scalar")[:, 1], amplitude * np.sin(k * centres(48)), absolute=3e-3 * amplitude)


def test_retardation_slows_advection_and_diffusion(duet, start):
    k, speed, retardation = 2 * np.pi / 96, 0.03, 3
    case = {
        "lattice.size": [96, 2],
        "flow.initial_velocity": [speed, 0],
        "scalar.initial": f"sin({k} * x)",
        "scalar.retardation": retardation,
        "run.time": 3000,
    }
    result = duet.run(case | STILL | start)
    time = result.final["time"] / retardation
    expected = np.exp(-0.1 * k * k * time) * np.sin(k * (centres(96) - speed * time))
    assert_close(result.last("scalar")[0], expected, absolute=3e-3)


def test_flat_wall_reacts_at_its_rate(duet, side, start):
    strip, rate = Strip(side, 12, 3), 0.02
    case = strip.case({"scalar": 1}, "wall") | {
        "geometry.image": duet.write_image(strip.turn(strip.s_centres > 10)),
        "scalar.wall_reaction": rate,
        "run.steady": 1e-8,
    }
    result = duet.run(case | STILL | start)
    flux = 1 / (10 / 0.1 + 1 / rate)
    assert_close(result.final[f"{side}.scalar_flux"], -3 * flux, rel=1e-6)
    assert_close(strip.field(result, "scalar")[0, :10], 1 - flux / 0.1 * centres(10), rel=1e-6)


def test_staircase_does_not_inflate_a_reactive_surface(duet, start):
    case = {
        "geometry.image": duet.write_image(discs(64, 64, [(32, 32, 20)])),
        "scalar.initial": 1,
        "scalar.wall_reaction": 1e-5,
        "run.time": 100,
    }
    series = duet.run(case | STILL | start).series
    loss = (series["scalar_total"][0] - series["scalar_total"][-1]) / series["time"][-1]
    assert_close(loss, 1.26e-3, rel=0.05)


def test_buoyancy_accelerates_by_the_excess_over_the_reference(duet):
    scalar = {"scalar.initial": 7, "scalar.reference": 5, "scalar.buoyancy": [1e-6, -2e-6]}
    final = duet.run(STILL | scalar | {"lattice.size": [4, 4], "run.steps": 500}).final
    assert_close([final["mean_ux"], final["mean_uy"]], [1e-3, -2e-3], rel=1e-9)


def heated_cavity(cells, cold, hot):
    sides = {"boundaries.left": {"scalar": hot}, "boundaries.right": {"scalar": cold}}
    return WALLS | sides | {"lattice.size": [cells, cells], "scalar.initial": (cold + hot) / 2}


def nusselt(result, diffusivity, difference):
    """The hot fluid must also rise."""
    assert result.last("uy")[:, 2].mean() > 0
    return result.final["right.scalar_flux"] / (diffusivity * difference)


def test_convection_does_not_depend_on_the_zero_of_temperature(duet):
    cells, viscosity, diffusivity = 48, 0.0355, 0.05
    fluid = {
        "flow.viscosity": viscosity,
        "scalar.diffusivity": diffusivity,
        "scalar.buoyancy": [0, 1e4 * viscosity * diffusivity / cells**3],
        "run.steps": 20_000,
    }
    results = [duet.run(heated_cavity(cells, cold, cold + 1) | fluid, output=str(cold)) for cold in (0, 300)]
    celsius, kelvin = (nusselt(result, diffusivity, 1) for result in results)
    assert_close([celsius, kelvin], 2.245, rel=0.005)
    assert_close(kelvin, celsius, rel=1e-5)


def test_chosen_time_step_allows_for_buoyancy(duet):
    viscosity, diffusivity, lift = 1.5e-5, 1.5e-5 / 0.71, 9.81 / 300
    width = (1e5 * viscosity * diffusivity / (lift * 10)) ** (1 / 3)
    air = {
        "lattice.dx": width / 64,
        "flow.viscosity": viscosity,
        "flow.density": 1.2,
        "scalar.diffusivity": diffusivity,
        "scalar.buoyancy": [0, lift],
        "run.steady": 1e-3,
    }
    result = duet.run(heated_cavity(64, 295, 305) | air)
    assert_close(nusselt(result, diffusivity, 10), 4.52, rel=0.01)
    assert result.summary["warnings"] == []


def test_properties_vary_from_zone_to_zone(duet):
    """A steady front through two zones of a column, each with its own dispersion, sorption and decay."""
    case = {"lattice.size": [300, 1], "lattice.dx": 0.004, "flow.viscosity": 1e-6, "run.steady": 1e-4}
    case |= {
        "medium.conductivity": 1e-4,
        "medium.porosity": 0.25,
        "medium.dispersivity": ["x < 0.5 ? 0.01 : 0.05", 0],
    }
    case |= {"scalar.diffusivity": "x < 0.5 ? 1e-9 : 1e-7", "scalar.retardation": "x < 0.5 ? 1 : 3"}
    case |= {"scalar.decay": "x < 0.5 ? 0 : 1e-5", "boundaries.right": "outflow"}
    c = duet.run(case | {"boundaries.left": {"velocity": [1e-6, 0], "scalar_inflow": 1}}).last("scalar")[0]
    x, spreading, loss = 0.004 * (np.arange(300) + 0.5) - 0.5, 0.25e-7 + 0.05e-6, 0.25 * 3e-5
    rate = (1e-6 - np.sqrt(1e-12 + 4 * spreading * loss)) / (2 * spreading)
    at_border = 1e-6 / (1e-6 - spreading * rate)
    exact = np.where(
        x > 0, at_border * np.exp(rate * x), 1 - (1 - at_border) * np.exp(-abs(x) * 1e-6 / 1.025e-8)
    )
    assert_close(c[:250], exact[:250], absolute=0.01)
