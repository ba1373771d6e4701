"""What must hold for any case. DUET_TEST_ALL=1 takes 300 seeds."""

import numpy as np
import pytest
from harness import DOUBLE, TESTS_ALL, assert_close, assert_same_bits
from random_cases import MODELS, TURNS, Orientation, RandomCase

pytestmark = pytest.mark.parametrize("seed", range(300 if TESTS_ALL else 2 * len(MODELS)))


def test_depth_and_threads_change_no_bit(duet, seed):
    case = RandomCase(duet, seed)
    keys = case.keys | {"lattice.precision": case.pick("single", "double")}
    plain = duet.run(keys, "--steps-per-pass", 1, output="plain")
    depth, threads = case.chance.integers(2, 17), case.chance.integers(1, 6)
    assert_same_bits(duet.run(keys, "--steps-per-pass", depth, threads=threads), plain)


def through_sides(series, quantity):
    return sum(series[name] for name in series.dtype.names if name.endswith(f".{quantity}"))


def test_mass_and_scalar_are_conserved(duet, seed):
    case = RandomCase(duet, seed)
    inert = {"scalar.source": 0, "scalar.decay": 0, "scalar.wall_reaction": 0} if case.has_scalar else {}
    series = duet.run(case.keys | inert | DOUBLE | {"output.series_every": 1}).series
    if case.model in ("second_fluid", "solute"):
        if "open" not in case.side_kinds:
            for name in ("mass0", "mass1"):
                assert_close(series[name], series[name][0], rel=1e-12)
    elif case.model != "frozen":
        for name in ["mass0", "mass1"] if case.model == "shan_chen" else ["mass"]:
            gone = np.cumsum(through_sides(series, "flow_rate"))
            assert_close(series[name] + gone, series[name][0], rel=1e-12)
    if case.has_scalar:
        kept = series["scalar_total"] + through_sides(series, "scalar_passed")
        # A frozen flow keeps the last of its imbalance, which carries a scalar of under 3.
        unbalanced = np.abs(through_sides(series, "flow_rate")).max() * series["time"][-1]
        assert_close(kept, kept[0], rel=1e-12, absolute=3 * unbalanced if case.model == "frozen" else 0)


def test_turned_case_gives_the_turned_result(duet, seed):
    """Shortcuts reach a steady flow by a way that depends on the orientation, so there are none."""
    case, turn = RandomCase(duet, seed), TURNS[seed % len(TURNS)]
    if case.side_kinds == ["open", "open"]:  # a corner between two of a kind follows the left or right side
        turn = Orientation((turn.signs[0], -1))
    exact = DOUBLE | {"run.accelerate": False}
    upright = duet.run(case.keys | exact, output="upright")
    turned = duet.run(RandomCase(duet, seed, turn).keys | exact)
    assert np.array_equal(turned.fluid, turn.array(upright.fluid))
    velocity = turn.vector_field([upright.read("ux"), upright.read("uy")])
    # The phase field takes roots of shares that are nearly 0, and so of their rounding.
    rounding = 1e-7 if any(key.startswith("second_fluid") for key in case.keys) else 1e-13
    assert_close([turned.read("ux"), turned.read("uy")], velocity, absolute=rounding)
    for name in ["pressure"] + ["scalar"] * case.has_scalar + ["phase"] * case.has_phase:
        tolerance = (1000 if name == "scalar" and case.has_phase else 10) * rounding  # by the partition
        assert_close(turned.read(name), turn.array(upright.read(name)), absolute=tolerance)
