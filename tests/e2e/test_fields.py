"""Fields that go in from expressions, files and earlier results, and the probes that read them out."""

import h5py
import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close, centres
from PIL import Image
from samples import TINY, flow_through_grains, grains

NX, NY = 11, 7
AT_THE_START = DOUBLE | {
    "lattice.size": [NX, NY],
    "flow.viscosity": 0.1,
    "scalar.diffusivity": 0.1,
    "run.steps": 0,
}


def test_fields_from_hdf5(duet):
    random = np.random.default_rng(1)
    fields = {name: 0.01 * random.random((NY, NX)) for name in ("ux", "uy", "pressure", "scalar")}
    with h5py.File(duet.directory / "start.h5", "w") as file:
        for name, values in fields.items():
            file[f"fields/{name}"] = values
    ux, uy, pressure, scalar = ({"file": "start.h5", "dataset": f"/fields/{name}"} for name in fields)
    initial = {"flow.initial_velocity": [ux, uy], "flow.initial_pressure": pressure, "scalar.initial": scalar}
    result = duet.run(AT_THE_START | initial | {"flow.acceleration": [1e-4, 0]})
    for name, values in fields.items():
        assert_close(result.last(name), values, absolute=1e-15)


def test_field_from_an_image_of_zones(duet):
    zones = np.random.default_rng(2).integers(3, size=(NY, NX))
    Image.fromarray(np.uint8([0, 90, 255])[zones]).save(duet.directory / "zones.png")
    field = {"image": "zones.png", "values": [(0, 1.5), (90, -2), (255, 4)]}
    result = duet.run(AT_THE_START | {"scalar.initial": field})
    assert_close(result.last("scalar"), np.array([1.5, -2, 4])[zones[::-1]], rel=1e-14)


def test_noise_is_repeatable_and_within_its_range(duet):
    case = AT_THE_START | {"lattice.size": [64, 64], "scalar.initial": "noise(x, y)"}
    first, second = (duet.run(case, output=name).last("scalar") for name in "ab")
    assert_close(first, second)
    assert np.abs(first).max() <= 1
    assert_close([first.mean(), first.var()], [0, 1 / 3], absolute=0.03)


def test_probes_interpolate_between_cell_centres(duet):
    places = {"between": (3.2, 4.9), "centre": (6.5, 1.5)}
    case = {
        "flow.initial_velocity": ["1e-3 * x", "-2e-3 * y"],
        "flow.initial_pressure": "1e-5 * x * y",
        "scalar.initial": "x + 10 * y",
        "probes": [{"name": name, "at": at} for name, at in places.items()],
    }
    final = duet.run(case | AT_THE_START | WALLS).final
    for name, (x, y) in places.items():
        values = [final[f"{name}.{field}"] for field in ("ux", "uy", "pressure", "scalar")]
        assert_close(values, [1e-3 * x, -2e-3 * y, 1e-5 * x * y, x + 10 * y], rel=1e-10)


def test_probe_beside_a_solid_reads_only_the_fluid(duet):
    case = {
        "geometry.shapes": [{"box": [2, 2, 5, 5]}],
        "scalar.initial": 3,
        "probes": [{"name": "p", "at": [5.1, 3.3]}],
    }
    assert_close(duet.run(case | AT_THE_START).final["p.scalar"], 3, rel=1e-12)


@pytest.mark.sampled
def test_cross_section_accounts_for_all_that_lies_beyond_it(duet, side, start):
    strip, solid = grains(side)
    _, case = flow_through_grains(duet, side, {"velocity": strip.vector(0.01), "scalar_inflow": 1})
    case |= {"scalar.diffusivity": 0.02, "probes": [strip.section("cut", 22)], "run.time": 3000}
    result = duet.run(case | DOUBLE | start)
    is_coupled = start["scalar.start"] == "together"
    density = 1 + is_coupled * 3 * strip.field(result, "pressure")
    final, beyond = result.final, (density * strip.field(result, "scalar"))[:, 22:].sum()
    assert_close(strip.sign * final["cut.flow_rate"], 0.01 * np.sum(~solid[:, 0]), rel=1e-4)
    assert_close(
        strip.sign * final["cut.scalar_passed"],
        beyond + final[f"{strip.far}.scalar_passed"],
        rel=1e-6 if is_coupled else 1e-10,
    )
    assert_close(final["cut.scalar_mean"], final["cut.scalar_flux"] / final["cut.flow_rate"], rel=1e-12)


def test_cross_section_counts_diffusion(duet):
    ends = {"boundaries.bottom": {"scalar": 1}, "boundaries.top": {"scalar": 0}}
    case = AT_THE_START | ends | {"probes": [{"name": "cut", "y": 3}], "run.steps": 2000}
    assert_close(duet.run(case).final["cut.scalar_flux"], 0.1 * NX / NY, rel=1e-9)


def test_run_goes_on_from_an_earlier_result(duet):
    """A shear wave and a scalar wave decay, and then decay faster."""
    k = 2 * np.pi / 64
    box = DOUBLE | {"lattice.size": [3, 64], "run.steps": 400}
    waves = {"flow.initial_velocity": [f"0.01 * sin({k} * y)", 0], "scalar.initial": f"cos({k} * y)"}
    first = duet.run(box | waves | {"flow.viscosity": 0.05, "scalar.diffusivity": 0.1}, output="first")
    second = duet.run(box | {"flow.viscosity": 0.1, "scalar.diffusivity": 0.15, "run.from": "first"})
    assert second.read("time").tolist() == [0, 400]
    for name in ("ux", "uy", "pressure", "scalar"):
        assert_close(second.read(name)[0], first.last(name), absolute=1e-14)
    phase = k * centres(64)
    assert_close(second.last("ux")[:, 0], 0.01 * np.exp(-0.15 * k * k * 400) * np.sin(phase), absolute=2e-5)
    assert_close(second.last("scalar")[:, 0], np.exp(-0.25 * k * k * 400) * np.cos(phase), absolute=2e-3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"lattice.size": [9, 6]}, "8 x 6"), ({"lattice.dx": 1}, "units"), ({"run.from": "nowhere"}, "nowhere")],
)
def test_unfit_earlier_result_is_refused(duet, change, cause):
    duet.run(TINY, output="first")
    message = duet.refuse(TINY | {"run.from": "first"} | change)
    assert "run.from" in message
    assert cause in message
