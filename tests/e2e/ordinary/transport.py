"""Solutes and heat: conduction, fronts in columns, streams that mix, and slow gains and losses."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from .dice import FLUIDS, Scales, typed
from .judging import Answer, Case
from .setups import SIDES, Setup

DIFFUSIVITIES = {
    "heat": {"water": 1.4e-7, "air": 2.1e-5, "oil": 8e-8},
    "solute": {"water": 1e-9, "air": 1.6e-5, "oil": 5e-11},
}
RANGE_TOLERANCE = 1e-5
BUDGET_TOLERANCE = 1e-3
MOST_UPDATES = 2e7
SAMPLES = 8192  # of a signal, over the run
# Of a front, per cell squared. The grid adds a variance of about a cell squared, so it errs by half of this.
MOST_CURVATURE = 0.003


@dataclass(frozen=True)
class Scalar:
    """Its values lie between `base` and `base + swing`."""

    diffusivity: float
    base: float
    swing: float

    def setup(self, dice, scales, nx, ny):
        """It starts at the base, and its extremes are read less the base."""
        setup = Setup(scales, nx, ny, dice.randrange(4))
        setup.keys["scalar"] = {"diffusivity": self.diffusivity}
        if self.base:
            setup.keys["scalar"]["initial"] = self.base
        setup.zeros |= dict.fromkeys(("scalar_min", "scalar_max", "right.scalar_mean"), self.base)
        return setup

    def probe(self, setup, name, along):
        setup.zeros[f"{name}.scalar"] = self.base
        return setup.probe(name, along, 0.5)[0]

    def range(self, least=0.0):
        """The lower and the upper bound, for values from `least` to 1 times the swing."""
        low, high = sorted((least * self.swing, self.swing))
        bound = partial(Answer, scale=high - low, tolerance=RANGE_TOLERANCE, every_row=True)
        return [bound("scalar_min", low, wrong_side=-1), bound("scalar_max", high, wrong_side=1)]


@dataclass
class ScalarCase(Case):
    """The scalar's front moves at `speed`, and spreads with `diffusivity`: those two set its step."""

    speed: float = 0.0
    diffusivity: float = 0.0

    @property
    def step(self):
        dx = self.setup.scales.dx
        return 1 / max(self.speed / (0.04 * dx), 6 * self.diffusivity / dx**2)


def affordable(family):
    """Draws again while the case is dear, or the family gives None."""

    def draw(dice):
        while True:
            case = family(dice)
            if case and case.updates <= MOST_UPDATES:
                return case

    draw.__name__ = family.__name__
    return draw


def draw_scalar(dice, cells, most_reynolds, widths=(2e-5, 1), fluids=("water", "air", "oil")):
    """The scales and the scalar, at a cell Peclet number from 0.01 to 1000. `cells` span the width."""
    peclet = dice.spread(0.01, 1000)
    while True:
        kind, fluid = dice.choice(list(DIFFUSIVITIES)), dice.choice(fluids)
        diffusivity, (nu, density, fastest) = DIFFUSIVITIES[kind][fluid], FLUIDS[fluid]
        dx = typed(dice.spread(*widths) / cells)
        speed = typed(peclet * diffusivity / dx)
        if 1e-9 <= speed <= fastest and speed * cells * dx / nu <= most_reynolds:
            break
    if kind == "heat":
        base, swing = dice.choice([293.15, 293.15, 350.0, 0.0]), dice.choice([-1, 1]) * dice.spread(0.1, 60)
    else:
        base, swing = 0.0, dice.choice([1.0, dice.spread(1e-9, 1e3)])
    return Scales(fluid, nu, density, dx, cells * dx, speed), Scalar(diffusivity, base, typed(swing))


class Response:
    """What a linear system at rest makes of a signal, from the Laplace transform of its impulse response.

    The transform is inverted by an FFT along a line right of the poles, far enough that nothing wraps round.
    """

    def __init__(self, signal, duration):
        step, damping = duration / SAMPLES, 3 / duration
        times = (np.arange(4 * SAMPLES) + 0.5) * step
        fine = (np.arange(32 * 2 * SAMPLES) + 0.5) * step / 32
        means = signal.at(fine).reshape(-1, 32).mean(axis=1)
        self.times, self.fading = times[: len(means)], np.exp(-damping * times[: len(means)])
        self.spectrum = np.fft.rfft(means * self.fading, len(times))
        self.s = damping + 2j * np.pi * np.fft.rfftfreq(len(times), step)

    def __call__(self, transform):
        """A function of time. `transform` holds the values at `self.s`."""
        values = np.fft.irfft(self.spectrum * transform)[: len(self.times)] / self.fading
        return partial(np.interp, xp=self.times, fp=values)


def least(signal):
    return -1.0 if signal.reverses else 0.0


@affordable
def still_slab(dice):
    """Still fluid, sealed but for one side, which is held or has a transfer."""
    cells = dice.randint(40, 56)
    scales, scalar = draw_scalar(dice, cells, math.inf)
    setup = scalar.setup(dice, scales, cells, dice.randint(4, 8))
    length, diffusivity, swing = setup.length, scalar.diffusivity, scalar.swing
    transfer = typed(dice.spread(0.2, 100) * diffusivity / length) if dice.chance(0.5) else math.inf
    duration = typed((length**2 / diffusivity + length / transfer) * dice.spread(0.3, 2))
    signal = dice.signal(duration)
    if signal.reverses and not scalar.base:
        return None
    value = signal.written(swing, scalar.base)
    left = {"scalar": value} if transfer == math.inf else {"scalar_transfer": [transfer, value]}
    setup.keys["boundaries"] = {"left": left, "right": "wall"}
    if dice.chance(0.5):
        setup.keys["boundaries"] |= {"bottom": "wall", "top": "wall"}

    response = Response(signal, duration)
    wave = np.sqrt(response.s / diffusivity)
    echo = np.exp(-2 * wave * length)
    size = swing / (1 + echo + diffusivity * wave / transfer * (1 - echo))
    content, full = response(size * (1 - echo) / wave * setup.height), abs(swing) * length * setup.height
    answers = [
        *scalar.range(least(signal)),
        Answer("scalar_total", content, full, since_start=True),
        budget(["left"], full),
    ]
    for name, along in (("a", 0.25), ("b", 0.5), ("c", 0.95)):
        x = scalar.probe(setup, name, along)
        profile = np.exp(-wave * x) + np.exp(-wave * (2 * length - x))
        answers.append(Answer(f"{name}.scalar", response(size * profile), abs(swing)))
    return ScalarCase(setup, answers, duration, signal, diffusivity=diffusivity)


def budget(sides, scale):
    quantity = " + ".join(["scalar_total", *(f"{side}.scalar_passed" for side in sides)])
    return Answer(quantity, 0, scale, tolerance=BUDGET_TOLERANCE, every_row=True, since_start=True)


@affordable
def column(dice):
    """A front or a pulse in plug flow, or in sand with dispersion and sorption, with Danckwerts's ends."""
    cells, porous = dice.randint(60, 240), dice.chance(0.4)
    if porous:
        scales, scalar = draw_scalar(dice, cells, 10 * cells, widths=(0.1, 30), fluids=("water", "air"))
    else:
        scales, scalar = draw_scalar(dice, cells, 50 * cells, widths=(2e-4, 1))
    setup = scalar.setup(dice, scales, cells, 4)
    flux, length, dx, swing = scales.speed, setup.length, scales.dx, scalar.swing
    inlet, storage, spreading = {"velocity": [flux, 0]}, 1.0, scalar.diffusivity
    if porous:
        porosity, dispersivity = typed(dice.uniform(0.2, 0.5)), typed(dx * dice.spread(0.5, 10))
        permeability = typed(dice.spread(1e-13, 1e-9))
        if flux * math.sqrt(permeability) > 0.3 * scales.nu:
            return None
        setup.keys["medium"] = {
            "permeability": permeability,
            "porosity": porosity,
            "dispersivity": [dispersivity, typed(dispersivity / 10)],
        }
        storage, spreading = porosity, porosity * scalar.diffusivity + dispersivity * flux
        if dice.chance(0.6):
            setup.keys["scalar"]["retardation"] = retardation = typed(dice.spread(1.2, 10))
            storage *= retardation
        if dice.chance(0.5):
            inlet = {"pressure": scales.density * scales.nu * flux * length / permeability}
    speed, diffusivity = flux / storage, spreading / storage
    duration = typed(length / speed * dice.spread(1, 4))
    signal, decay = dice.signal(duration), 0.0
    if signal.reverses and not scalar.base:
        return None
    if not scalar.base and dice.chance(0.4):
        setup.keys["scalar"]["decay"] = decay = typed(speed / length * dice.spread(0.1, 2))
    sides = dice.choice(["slip", "periodic"])
    setup.keys["boundaries"] = {
        "left": inlet | {"scalar_inflow": signal.written(swing, scalar.base)},
        "right": {"pressure": 0} if "pressure" in inlet or dice.chance(0.5) else "outflow",
        "bottom": sides,
        "top": sides,
    }

    response = Response(signal, duration)
    root = np.sqrt(speed**2 + 4 * diffusivity * (response.s + decay))
    down, up = (speed - root) / (2 * diffusivity), (speed + root) / (2 * diffusivity)

    def mode(x, order=0):
        """A derivative of the solution that has no slope at the outlet."""
        echo = down / up * np.exp(down * length + up * (x - length))
        return down**order * np.exp(down * x) - up**order * echo

    size = swing / (mode(0) - diffusivity / speed * mode(0, 1))
    places = {f"{name}.scalar": scalar.probe(setup, name, along) for name, along in (("a", 0.4), ("b", 0.8))}
    curvature = response(size * mode(places["a.scalar"], 2))(np.linspace(0, duration, SAMPLES))
    if np.abs(curvature).max() * dx**2 > MOST_CURVATURE * abs(swing):
        return None
    places["right.scalar_mean"] = length
    answers = scalar.range(least(signal))
    answers += [Answer(name, response(size * mode(x)), abs(swing)) for name, x in places.items()]
    if not decay:
        answers.append(budget(["left", "right"], abs(swing) * storage * length * setup.height))
    return ScalarCase(setup, answers, duration, signal, speed=speed, diffusivity=diffusivity)


@affordable
def two_streams(dice):
    """Side by side past discs. Once they have flushed the box, what leaves is their mean by flow rate."""
    nx, ny = dice.randint(40, 52), dice.randint(20, 26)
    scales, scalar = draw_scalar(dice, ny, most_reynolds=30)
    setup = scalar.setup(dice, scales, nx, ny)
    dx, base, swing = scales.dx, scalar.base, scalar.swing
    discs = []
    for _ in range(dice.randint(3, 12)):
        radius = dice.uniform(2.5, 4)
        x, y = dice.uniform(radius + 6, nx - radius - 10), dice.uniform(radius + 3, ny - radius - 3)
        if all(math.dist((x, y), other[:2]) >= radius + other[2] + 4 for other in discs):
            discs.append((x, y, radius))
            setup.shape(circle=[x * dx, y * dx, radius * dx])
    split = dice.randint(ny // 3, 2 * ny // 3)
    speeds = dice.sample([scales.speed, typed(scales.speed * dice.choice([1, dice.uniform(0.4, 1)]))], 2)
    rates = speeds[0] * split * dx, speeds[1] * (ny - split) * dx
    sides = dice.choice(["wall", "slip"])
    setup.keys["boundaries"] = {
        "left": [
            {"from": 0, "to": split * dx, "velocity": [speeds[0], 0], "scalar_inflow": base + swing},
            {"from": split * dx, "to": setup.height, "velocity": [speeds[1], 0], "scalar_inflow": base},
        ],
        "right": dice.choice(["outflow", {"pressure": 0}]),
        "bottom": sides,
        "top": sides,
    }
    # Even a stirred tank is within 0.25% after six volumes, and corners that flush slowly give little.
    area = setup.length * setup.height
    duration = typed(area / sum(rates) * dice.uniform(6.5, 7.5))
    answers = [
        *scalar.range(),
        budget(["left", "right"], abs(swing) * area),
        Answer("right.scalar_mean", swing * rates[0] / sum(rates), abs(swing), after=6 * area / sum(rates)),
    ]
    return ScalarCase(setup, answers, duration, speed=scales.speed, diffusivity=scalar.diffusivity)


@affordable
def stirred_box(dice):
    """A lid stirs a sealed box. The total follows a slow source or decay, to 1% of its own change."""
    nx, ny = dice.randint(20, 32), dice.randint(20, 32)
    scales, scalar = draw_scalar(dice, nx, most_reynolds=200)
    setup = scalar.setup(dice, scales, nx, ny)
    keys, swing, area = setup.keys["scalar"], scalar.swing, setup.length * setup.height
    lid = {"velocity": [scales.speed, 0]}
    setup.keys["boundaries"] = dict.fromkeys(SIDES, "wall") | {"top": lid}
    share = dice.randint(ny // 3, 2 * ny // 3) / ny
    keys["initial"] = f"y < {share * setup.height} ? {scalar.base + swing} : {scalar.base}"
    duration = typed(setup.length / scales.speed * dice.spread(0.5, 20))
    rate, (lower, upper) = typed(dice.spread(1e-3, 1) / duration), scalar.range()
    if not scalar.base and dice.chance(0.6):
        keys["decay"], start = rate, swing * share * area
        answers = [
            lower,
            upper,
            Answer("scalar_total", lambda t: start * np.expm1(-rate * t), 0, since_start=True),
        ]
    else:
        source = typed(swing * rate)
        keys["source"] = dice.choice([source, f"2 * {source} * x / {setup.length}"])
        answers = [
            lower if source > 0 else upper,
            Answer("scalar_total", lambda t: source * area * t, 0, since_start=True),
        ]
    return ScalarCase(setup, answers, duration, speed=scales.speed, diffusivity=scalar.diffusivity)


FAMILIES = (still_slab, column, two_streams, stirred_box)
