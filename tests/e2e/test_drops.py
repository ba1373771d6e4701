"""The number of drops and their sizes, in the series, the summary and Python."""

import shutil

import numpy as np
import pandas as pd
import pytest
from harness import ROOT, WALLS, assert_close, assert_same_run
from launcher import needs_mpi, run_on

import duetlbm

DX = 2e-6
WATER = {"lattice.dx": DX, "flow.viscosity": 1e-6, "flow.density": 1000, "second_fluid.surface_tension": 0.03}
SHAN_CHEN = {"flow.viscosity": 1 / 6, "shan_chen.coupling": 3, "shan_chen.dissolved": 0.055}
# The first lies across a corner of the periodic box.
DISCS = np.array([[2.3, 77.6, 16], [54.2, 40.5, 11], [98.7, 37.1, 8]])
SIZE = [140, 80]


def discs(dx):
    def gap(name, centre, period):
        return f"min(abs({name} / {dx} - {centre}), {period} - abs({name} / {dx} - {centre}))"

    return " || ".join(f"{gap('x', x, SIZE[0])}^2 + {gap('y', y, SIZE[1])}^2 < {r}^2" for x, y, r in DISCS)


def drops_of(result):
    """From the summary, with which Python must agree."""
    listed = pd.DataFrame(result.summary["drops"], dtype=float)
    pd.testing.assert_frame_equal(duetlbm.drops(result.folder), listed, rtol=1e-9, atol=0)
    assert len(listed) == result.final["drops"]
    return listed


@pytest.mark.parametrize(("density", "width", "error"), [(1000, 6, 1e-3), (1200, 4, 1e-3), (800, 6, 0.02)])
def test_small_drops_have_the_volume_that_is_conserved(duet, density, width, error):
    """Lighter ones fall short of it by as much as the lattice compresses them."""
    case = WATER | {"lattice.size": SIZE, "second_fluid.initial": discs(DX), "run.steps": 1000}
    result = duet.run(case | {"second_fluid.density": density, "second_fluid.width": width})
    assert result.series["drops"].tolist() == [3] * 11
    for drops in drops_of(result), duetlbm.drops(result.folder, 0):
        assert_close(drops.area.sum(), result.final["mass1"] / density, rel=error)
        assert_close(drops.diameter / DX, 2 * DISCS[:, 2], rel=0.015)
        assert_close(drops[["x", "y"]] / DX, DISCS[:, :2], absolute=0.3)


def test_shan_chen_drops_leave_out_what_is_dissolved(duet):
    """Their edge is sharp, so the cells inside it measure them too."""
    result = duet.run(SHAN_CHEN | {"lattice.size": SIZE, "shan_chen.initial": discs(1), "run.steps": 1000})
    drops = drops_of(result)
    assert_close(drops.area.sum(), (result.last("phase") > 0.5).sum(), rel=0.03)
    assert_close(drops[["x", "y"]], DISCS[:, :2], absolute=0.5)


def test_layer_has_no_centroid_along_itself_and_walls_part_drops(duet):
    case = WATER | {"lattice.size": [40, 70], "boundaries.top": "wall", "run.steps": 10}
    case["geometry.shapes"] = [{"box": [-DX, 14 * DX, 41 * DX, 15 * DX]}]
    drops = drops_of(duet.run(case | {"second_fluid.initial": f"y < {35 * DX}"}))
    assert_close(drops.area / DX**2, [20 * 40, 14 * 40], rel=0.002)
    assert drops.x.isna().all()
    assert_close(drops.y / DX, [25, 7], absolute=0.2)


@pytest.mark.parametrize(("initial", "areas"), [(0, []), (1, [600])])
def test_one_fluid_alone(duet, initial, areas):
    result = duet.run(
        WATER | WALLS | {"lattice.size": [30, 20], "second_fluid.initial": initial, "run.steps": 5}
    )
    assert [round(drop["area"] / DX**2, 3) for drop in result.summary["drops"]] == areas
    assert (duetlbm.drops(result.folder).area / DX**2).round(3).tolist() == areas
    assert result.series["drops"].tolist() == [initial] * 2


@pytest.mark.parametrize("density", [800, 1200])
def test_sample_saturation_leaves_out_the_padding(duet, density):
    y, x = np.mgrid[:24, :40]
    case = WATER | {"geometry.image": duet.write_image(np.hypot(x - 20, y) < 9), "run.steps": 300}
    case |= {"geometry.pad": {"left": 12, "right": 5, "bottom": 3, "top": 7}, "second_fluid.density": density}
    result = duet.run(case | {"second_fluid.initial": f"x < {22 * DX}", "output.every": 100})
    sample = np.s_[..., 3:-7, 12:-5]
    expected = result.read("phase")[sample][:, result.fluid[sample]].mean(axis=1, dtype=float)
    assert_close(result.series["sample_saturation"], expected, rel=1e-6)
    assert result.final["saturation"] > result.final["sample_saturation"] + 0.05


@needs_mpi
def test_ranks_agree(duet):
    case = WATER | {"geometry.image": duet.write_image(np.eye(40, 50)), "run.steps": 200}
    case |= {"geometry.pad": {"left": 9, "top": 7}, "second_fluid.initial": discs(DX / 2)}
    assert_same_run(run_on(duet, 2, case, output="split"), duet.run(case))


LARGE = WATER | {"lattice.size": [300, 220], "second_fluid.initial": discs(DX), "output.series_every": 700}


def test_large_lattice_is_counted_seldom_wherever_its_run_is_broken(duet):
    unbroken = duet.run(LARGE | {"run.steps": 2200})
    assert np.isfinite(unbroken.series["drops"]).tolist() == [True, False, False, True, True]
    assert np.isfinite(unbroken.series["sample_saturation"]).all()
    assert drops_of(duet.run(LARGE | {"run.steps": 1400}, output="parts")).size
    assert_same_run(duet.run(LARGE | {"run.steps": 2200}, output="parts", threads=2), unbroken)


def test_library_counts_when_it_is_asked():
    with duetlbm.Simulation(LARGE | {"output.series_every": 5}, threads=1) as sim:
        sim.advance(5)
        assert np.isnan(sim.row()["drops"])
        assert sim.quantity("drops") == len(duetlbm.drops(sim.dataset())) > 2


@pytest.mark.parametrize("name", ["second_fluid", "shan_chen"])
def test_earlier_result_gains_the_columns(duet, name):
    old = ROOT / "tests" / "data" / "format_1"
    shutil.copytree(old / name, duet.directory / "out")
    series = duet.run(old / f"{name}.cfg", "--set", "run.steps=300").series
    for column in "drops", "sample_saturation":
        assert np.isnan(series[column]).tolist() == (series["step"] < 120).tolist()


def test_t_junction_makes_drops_of_what_flows_in(duet):
    """Up to the first one, which is a plug."""
    result = duet.run(ROOT / "config" / "t_junction.cfg", "--set", "run.time=0.005")
    assert result.summary["warnings"] == []
    drops, width = drops_of(result), 48e-6
    assert len(drops) == 2 and (np.diff(result.series["drops"]) >= 0).all()
    assert_close(drops.area.sum(), width * (60e-6 + 0.02 * (0.005 - 1e-4)), rel=0.01)
    plug = drops.loc[drops.x.idxmax()]
    assert_close(plug.y, width / 2, rel=0.05)
    assert width < plug.diameter < 2 * width
    duet.command("report", result.folder, "--output", "page.html")
    assert "Drops of the second fluid" in (duet.directory / "page.html").read_text()
