"""Reactions between species, in SI and with no numerical key, against closed forms and SciPy."""

import numpy as np
import pytest
from harness import assert_close, centres
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.special import erf, erfc

WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}


def species(diffusivity=1e-9, **initial):
    return [{"name": name, "diffusivity": diffusivity, "initial": value} for name, value in initial.items()]


def beaker(duet, reactions, time, **initial):
    case = {"lattice": {"size": [8, 4], "dx": 1e-5}, "species": species(**initial), "reactions": reactions}
    series = duet.run(WATER | case | {"run.time": time, "output.series_every": 7}).series
    return series["time"], np.array([series[f"{name}_total"] / 32e-10 for name in initial])


def integrated(rates, times, values):
    return solve_ivp(rates, (0, times[-1]), values[:, 0], "Radau", times, rtol=1e-9, atol=1e-14).y


@pytest.mark.parametrize("rate", [1e-4, 0.02, 3])
def test_second_order_kinetics(duet, rate):
    t, (a, b, c) = beaker(
        duet, [{"equation": "A + B -> C", "rate": rate}], min(3 / rate, 3000), A=2, B=1, C=0
    )
    assert_close(b, 1 / (2 * np.exp(rate * t) - 1), rel=3e-3)
    assert_close(a + c, 2, rel=3e-6)
    assert_close(b + c, 1, rel=3e-6)


def test_reversible_dimer_finds_its_equilibrium(duet):
    reaction = {"equation": "2 A <-> B", "rate": 0.05, "reverse_rate": 0.02}
    t, values = beaker(duet, [reaction], 100, A=1, B=0)
    exact = integrated(lambda _, c: (0.05 * c[0] ** 2 - 0.02 * c[1]) * np.array([-2, 1]), t, values)
    assert_close(values, exact, absolute=3e-4)


def test_bacteria_grow_by_monods_law(duet):
    reaction = {"equation": "3 S + X -> 2 X", "rate": 0.05, "half_saturation": {"S": 0.1}}
    t, values = beaker(duet, [reaction], 150, S=3, X=0.01)
    exact = integrated(lambda _, c: 0.05 * c[0] / (0.1 + c[0]) * c[1] * np.array([-3, 1]), t, values)
    assert_close(values, exact, absolute=5e-3)
    assert values.min() >= 0


def test_robertsons_stiff_system(duet):
    reactions = [
        {"equation": "A -> B", "rate": 0.04},
        {"equation": "2 B -> B + C", "rate": 3e7},
        {"equation": "B + C -> A + C", "rate": 1e4},
    ]
    t, values = beaker(duet, reactions, 40, A=1, B=0, C=0)
    changes = np.array([[-1, 0, 1], [1, -1, -1], [0, 1, 0]])
    exact = integrated(lambda _, c: changes @ [0.04 * c[0], 3e7 * c[1] ** 2, 1e4 * c[1] * c[2]], t, values)
    assert_close(values, exact, rel=5e-3, absolute=1e-12)
    assert_close(values.sum(axis=0), 1, rel=3e-6)


@pytest.mark.parametrize("speed", [1e3, 1e12])
def test_fast_rivals_share_a_reactant_by_their_rates(duet, speed):
    reactions = [{"equation": "A + B -> P", "rate": speed}, {"equation": "A + C -> Q", "rate": 3 * speed}]
    _, values = beaker(duet, reactions, 1, A=1, B=1, C=1, P=0, Q=0)
    left = brentq(lambda b: b + b**3 - 1, 0, 1)
    assert_close(values[:, -1], [0, left, left**3, 1 - left, 1 - left**3], absolute=2e-3)
    assert values.min() >= 0


def test_scalar_is_a_species(duet):
    case = {"lattice": {"size": [8, 4], "dx": 1e-5}, "scalar": {"diffusivity": 1e-9, "initial": 2}}
    result = duet.run(
        WATER | case | {"reactions": [{"equation": "2 scalar ->", "rate": 0.1}], "run.time": 10}
    )
    assert_close(result.last("scalar"), 2 / (1 + 0.4 * 10), rel=1e-3)


def chain_profiles(x, speed, dispersion, rates):
    """The steady state behind a flux inlet, by the transform of Sun, Petersen and Clement (1999)."""
    roots = [(speed - np.sqrt(speed**2 + 4 * dispersion * k)) / (2 * dispersion) for k in rates]
    alone = [speed / (speed - dispersion * root) * np.exp(root * x) for root in roots]
    return [
        np.prod(rates[:n])
        * sum(alone[i] / np.prod([rates[j] - rates[i] for j in range(n + 1) if j != i]) for i in range(n + 1))
        for n in range(len(rates))
    ]


def test_decay_chain_in_an_aquifer_column(duet):
    day, porosity, speed = 86400, 0.3, 0.4
    rates = np.array([0.05, 0.02, 0.01])
    case = {
        "lattice": {"size": [300, 2], "dx": 0.5},
        "medium": {"conductivity": 1e-4, "porosity": porosity, "dispersivity": [1, 0.1]},
        "species": species(PCE=0, TCE=0, DCE=0),
        "reactions": [
            {"equation": equation, "rate": rate / day}
            for equation, rate in zip(["PCE -> TCE", "TCE -> DCE", "DCE ->"], rates, strict=True)
        ],
        "boundaries.left": {"velocity": [porosity * speed / day, 0], "scalar_inflow": {"PCE": 1}},
        "boundaries.right": {"head": 0},
        "run.time": 1000 * day,
    }
    case["species"][1]["retardation"] = 1.5
    result = duet.run(WATER | case)
    exact = chain_profiles(0.5 * centres(300), speed, speed + 1e-9 * day, rates)
    for name, profile in zip(["PCE", "TCE", "DCE"], exact, strict=True):
        assert_close(result.last(name)[0, :270], profile[:270], absolute=0.005 * profile.max())


@pytest.mark.parametrize("rate", [0.2, 2, 6])
def test_first_order_plume_in_a_brisk_stream(duet, rate):
    """Its decay lengths are 250, 25 and 8 cells, at a cell Peclet number of 5."""
    speed, steps = 5e-4, {"run.time": 8.03}
    case = {"lattice": {"size": [120, 2], "dx": 1e-5}, "species": species(A=0, B=0)}
    case["reactions"] = [{"equation": "A -> B", "rate": rate}]
    case["boundaries"] = {
        "left": {"velocity": [speed, 0], "scalar_inflow": {"A": 1}},
        "right": {"pressure": 0},
    }
    result = duet.run(WATER | case | steps)
    (exact,) = chain_profiles(1e-5 * centres(120), speed, 1e-9, np.array([rate]))
    assert_close(result.last("A")[0, 3:110], exact[3:110], absolute=0.005)
    assert_close(result.last("B")[0, 3:110], 1 - exact[3:110], absolute=0.005)


@pytest.mark.parametrize("rate", ["inf", 1e6])
@pytest.mark.parametrize("slower", [1, 4])
def test_front_between_a_and_b(duet, rate, slower):
    """Danckwerts's (1950) moving front, on a line that is tilted to the grid."""
    across, time, diffusivities = "(0.8 * (x - 8e-4) + 0.6 * (y - 8e-4))", 10, np.array([1e-9, 1e-9 / slower])
    case = {"lattice": {"size": [160, 160], "dx": 1e-5}, "boundaries": {"left": "wall", "top": "wall"}}
    share = f"min(max(0.5 - {across} / 1e-5, 0), 1)"
    case["species"] = species(A=f"2 * {share}", B=f"1 - {share}", C=0)
    case["species"][1]["diffusivity"] = diffusivities[1]
    result = duet.run(
        WATER | case | {"reactions": [{"equation": "A + B -> C", "rate": rate}], "run.time": time}
    )
    widths = 2 * np.sqrt(diffusivities * time)

    def fluxes(front):
        return [2, -1] * widths * np.exp(-((front / widths) ** 2)) / erfc([-1, 1] * (front / widths))

    front = brentq(lambda at: fluxes(at).sum(), -3e-4, 3e-4)
    y, x = np.meshgrid(*2 * [1e-5 * centres(160) - 8e-4], indexing="ij")
    s, middle = 0.8 * x + 0.6 * y, np.hypot(x, y) < 3e-4
    a = 2 * np.maximum(1 - (1 + erf(s / widths[0])) / (1 + erf(front / widths[0])), 0)
    b = np.maximum(1 - erfc(s / widths[1]) / erfc(front / widths[1]), 0)
    beside = middle & (np.abs(s - front) > 1e-5)
    assert_close(result.last("A")[beside], a[beside], absolute=0.015)
    assert_close(result.last("B")[beside], b[beside], absolute=0.015)
    assert_close(
        (result.last("A") > result.last("B"))[middle].sum(), (s < front)[middle].sum(), absolute=0.5 * 60
    )
    weight = np.exp(-(((0.6 * x - 0.8 * y) / 1e-4) ** 2))
    made = (weight * (np.clip(0.5 + s / 1e-5, 0, 1) - b)).sum()
    assert_close((weight * result.last("C")).sum(), made, rel=0.005)
    assert min(result.read(name).min() for name in "ABC") >= 0
    series = result.series
    assert_close(series["A_total"] + series["C_total"], series["A_total"][0], rel=1e-5)


def post_in_a_stream(reaction):
    case = {"lattice": {"size": [96, 48], "dx": 1e-5}, "species": species(A=1, B=0), "run.steady": 1e-5}
    case["geometry.shapes"] = [{"circle": [3.1e-4, 2.3e-4, 1.04e-4]}]
    case["boundaries"] = {
        "left": {"velocity": [4e-4, 0], "scalar_inflow": {"A": 1}},
        "right": {"pressure": 0},
    }
    return WATER | case | {"boundaries.top": "wall"} | reaction


@pytest.mark.parametrize("rate", [1e-6, 1e-4, 1e-2, "inf"])
def test_surface_reaction_takes_what_a_reacting_wall_takes(duet, rate):
    final = duet.run(
        post_in_a_stream({"reactions": [{"equation": "A -> 2 B", "rate": rate, "surface": True}]})
    ).final
    plain = post_in_a_stream({})
    plain["species"][0]["wall_reaction"] = min(float(rate), 10)
    uptake = duet.run(plain, output="plain").final["A_wall_uptake"]
    assert_close(final["A_wall_uptake"], uptake, rel=0.005)
    assert_close(final["B_wall_uptake"], -2 * uptake, rel=0.005)
    assert_close(final["right.B_flux"], 2 * uptake, rel=0.005)


@pytest.mark.parametrize("rate", [1e-6, 1e-4, 1e-2])
def test_second_order_surface_reaction_across_a_gap(duet, rate):
    gap = 2e-4
    case = {"lattice": {"size": [4, 20], "dx": 1e-5}, "species": species(A=1, B=1, C=0), "run.steady": 1e-6}
    case["species"][1]["diffusivity"] = 3e-10
    case["boundaries"] = {"top": {"scalar": {"A": 1, "B": 2, "C": 0}, "reacts": False}}
    final = duet.run(
        WATER | case | {"reactions": [{"equation": "A + B -> C", "rate": rate, "surface": True}]}
    ).final
    flux = brentq(lambda j: j - rate * (1 - j * gap / 1e-9) * (2 - j * gap / 3e-10), 0, 3e-6, xtol=1e-18)
    assert_close(final["top.C_flux"] / 4e-5, flux, rel=0.003)


@pytest.mark.parametrize("precision", ["single", "double"])
def test_stirred_network_conserves_its_elements(duet, precision):
    case = {"lattice": {"size": [40, 32], "dx": 1e-4, "precision": precision}, "run.time": 1}
    case["geometry.shapes"] = [{"circle": [2e-3, 1.3e-3, 5e-4]}]
    case["boundaries"] = {"left": "wall", "top": {"velocity": ["0.01 * sin(9 * t)", 0]}}
    case["species"] = species(2e-8, A="x < 2e-3", B="x > 2e-3", C=0, D=0, E="y > 2e-3")
    case["reactions"] = [
        {"equation": "A + B -> C", "rate": "inf"},
        {"equation": "C + E -> D", "rate": 1e5, "reverse_rate": 1e4},
        {"equation": "D -> A + B + E", "rate": 1e-3, "surface": True},
    ]
    result = duet.run(WATER | case | {"output.interval": 0.1})
    series = result.series
    for names in ("ACD", "BCD", "DE"):
        amount = sum(series[f"{name}_total"] for name in names)
        assert_close(amount, amount[0], rel=2e-5 if precision == "single" else 1e-11)
    assert series["D_total"][-1] > 0.01 * series["E_total"][0]
    assert min(result.read(name).min() for name in "ABCDE") >= 0


@pytest.mark.parametrize(
    ("reaction", "message"),
    [
        ({"equation": "A + Cl -> C"}, "there is no species 'Cl'; the case has A, B, C"),
        ({"equation": "A + B = C"}, "has no arrow"),
        ({"equation": "A -> B -> C"}, "two arrows"),
        ({"equation": "0.5 A -> B"}, "no whole coefficient"),
        ({"equation": "A B -> C"}, "is not a species"),
        ({"equation": "A + -> C"}, "a + with no species"),
        ({"equation": "A -> A"}, "changes nothing"),
        ({"equation": "A <=> B"}, "add reverse_rate"),
        ({"equation": "A -> 2 A", "rate": "inf"}, "would never end"),
        ({"rate": "inf", "reverse_rate": 1}, "two large rates"),
        ({"rate": -1}, "rate"),
        ({"half_saturation": {"C": 1}}, "C is not on the left"),
        ({"surface": True}, "needs a wall"),
    ],
)
def test_bad_reaction_is_refused(duet, reaction, message):
    case = {"lattice": {"size": [8, 4], "dx": 1e-5}, "species": species(A=1, B=1, C=0), "run.time": 1}
    reactions = [{"equation": "A + B -> C", "rate": 1} | reaction]
    assert message in duet.refuse(WATER | case | {"reactions": reactions})


def test_instant_reaction_leaves_a_slow_rival_nothing(duet):
    equations = {"A -> B": 0.01, "B -> C": "inf", "B -> D": 1, "C -> E": 0.02}
    reactions = [{"equation": equation, "rate": rate} for equation, rate in equations.items()]
    t, (_, _, c, d, _) = beaker(duet, reactions, 100, A=1, B=0, C=0, D=0, E=0)
    assert_close(c, np.exp(-0.01 * t) - np.exp(-0.02 * t), absolute=5e-4)
    assert not d.any()


def test_seed_grows_logistically_through_twelve_decades(duet):
    t, (_, x) = beaker(duet, [{"equation": "S + X -> 2 X", "rate": 0.1}], 330, S=1, X=1e-12)
    assert_close(x, 1 / (1 + 1e12 * np.exp(-0.1 * t)), rel=0.005)


def test_predators_and_prey_keep_their_phase(duet):
    equations = {"X -> 2 X": 0.2, "X + Y -> 2 Y": 0.2, "Y ->": 0.2}
    reactions = [{"equation": equation, "rate": rate} for equation, rate in equations.items()]
    t, values = beaker(duet, reactions, 480, X=2, Y=1)
    exact = integrated(lambda _, c: 0.2 * np.array([c[0] * (1 - c[1]), c[1] * (c[0] - 1)]), t, values)
    assert_close(values, exact, absolute=0.01)


@pytest.mark.parametrize(("equation", "rate", "seed"), [("S + X -> 2 X", 0.01, 1e-6), ("S -> X", 1e-3, 0)])
def test_steady_state_waits_for_the_reactions(duet, equation, rate, seed):
    case = {"lattice": {"size": [8, 4], "dx": 1e-5}, "species": species(S=1, X=seed), "run.steady": 1e-3}
    result = duet.run(WATER | case | {"reactions": [{"equation": equation, "rate": rate}]})
    assert_close(result.last("X"), 1, rel=0.003)


@pytest.mark.parametrize("rate", [0.01, 1, 1e3])
def test_source_meets_a_fast_loss(duet, rate):
    case = {"lattice": {"size": [8, 4], "dx": 1e-3}, "reactions": [{"equation": "scalar ->", "rate": rate}]}
    case["scalar"] = {"diffusivity": 1e-9, "source": 0.01}
    assert_close(duet.run(WATER | case | {"run.time": 2000}).last("scalar"), 0.01 / rate, rel=0.003)


def test_flux_into_thieles_slab_is_right_at_every_row(duet):
    case = {"lattice": {"size": [20, 2], "dx": 1e-5}, "species": species(A=0, B=0), "run.time": 200}
    case |= {"boundaries.left": {"scalar": {"A": 1}}, "reactions": [{"equation": "A -> B", "rate": 0.1}]}
    flux = duet.run(WATER | case | {"output.series_every": 7}).series["left.A_flux"][-40:]
    assert_close(-flux, 2e-5 * 1e-5 * np.tanh(2), rel=0.01)


def test_outflow_has_reacted_for_its_whole_journey(duet):
    case = {"lattice": {"size": [60, 2], "dx": 1e-5}, "species": species(A=0, B=0), "run.time": 5}
    case["boundaries"] = {
        "left": {"velocity": [5e-4, 0], "scalar_inflow": {"A": 1}},
        "right": {"pressure": 0},
    }
    case["species"][0]["start"] = "steady-flow"
    case |= {"reactions": [{"equation": "A -> B", "rate": 2}], "probes": [{"name": "half", "x": 3e-4}]}
    series = duet.run(WATER | case | {"output.series_every": 7}).series
    (exact,) = chain_profiles(np.array([3e-4, 6e-4]), 5e-4, 1e-9, np.array([2.0]))
    dispersed = 1 + 1e-9 * np.log(exact[0] / exact[1]) / 3e-4 / 5e-4
    assert_close(series["half.A_mean"][-20:], dispersed * exact[0], rel=0.01)
    assert_close(series["right.A_mean"][-20:], dispersed * exact[1], rel=0.01)


def test_unresolved_zone_at_a_wall_is_warned_of(duet):
    case = {"lattice": {"size": [20, 2], "dx": 1e-5}, "species": species(A=0, B=0), "run.time": 1}
    case |= {"boundaries.left": {"scalar": {"A": 1}}, "reactions": [{"equation": "A -> B", "rate": 1e3}]}
    assert "A reacts within as little as 0.1 cells" in duet.check(WATER | case).stderr
    case["reactions"][0]["surface"] = True
    assert "reacts = false" in duet.refuse(WATER | case)
