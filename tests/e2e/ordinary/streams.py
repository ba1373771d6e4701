"""Flows from an inlet that have no closed form. They keep their mass and symmetry, and agree with a twin."""

from .dice import CONSTANT, typed
from .judging import QUARTER_STEP, Answer, Case
from .setups import SIDES, Setup


class Stream:
    """What the families share. The twin has a quarter of the step, or else no gravity and no gauge."""

    def __init__(self, dice, scales, nx, ny):
        self.scales, self.size, self.turns = scales, (nx, ny), dice.randrange(4)
        passage = nx * scales.dx / scales.speed
        self.duration = typed(min(passage * dice.spread(1, 4), scales.viscous_time * dice.spread(1, 20)))
        self.signal, self.steady, self.load = dice.signal(self.duration), None, ()
        if dice.chance(0.4):
            gravity = dice.gravity() if dice.chance(0.6) else (0.0, 0.0)
            self.load = gravity, dice.gauge() if not any(gravity) or dice.chance(0.5) else 0.0
            if scales.speed * scales.width / scales.nu < 50 and dice.chance(0.4):
                self.duration, self.signal, self.steady = 10 * self.duration, CONSTANT, dice.steady()
        self.may_flow_out = not self.load and not self.signal.reverses

    def setups(self, furnish):
        """The case and its twin. `furnish` gives a setup its sides, shapes and probes."""
        setup, plain = (Setup(self.scales, *self.size, self.turns) for _ in range(2))
        setup.load(*self.load)
        furnish(setup)
        furnish(plain)
        return setup, plain if self.load else QUARTER_STEP

    def inlet(self):
        return {"velocity": [self.signal.written(self.scales.speed), 0]}

    def outlet(self, setup, outflow, **line):
        return (
            {"type": "outflow"}
            if outflow and self.may_flow_out
            else {"pressure": setup.resting_pressure(**line)}
        )

    def case(self, setup, twin, answers, rate=None):
        scales = self.scales
        rate, resistance = rate or scales.speed * scales.width, 12 / scales.viscous_time
        pressure = scales.stress + scales.density * scales.speed * setup.length * (
            1 / self.duration + resistance
        )
        sides = [f"{side}.flow_rate" for side in SIDES if setup.keys["boundaries"][side] != "periodic"]
        answers = [
            *answers,
            Answer(" + ".join(sides), 0, rate),
            *(Answer(side, twin, rate) for side in sides),
        ]
        for name in (probe["name"] for probe in setup.keys["probes"]):
            answers += [Answer(f"{name}.u{axis}", twin, scales.speed) for axis in "xy"]
            answers.append(Answer(f"{name}.pressure", twin, pressure))
        return Case(setup, answers, self.duration, self.signal, self.steady, True, setup.length, resistance)


def developing_channel(dice):
    """A uniform inlet between walls, up to a cell Reynolds number of 100."""
    cells = 2 * dice.randint(7, 14)
    scales = dice.scales(cells)
    stream = Stream(dice, scales, dice.randint(2 * cells, 4 * cells), cells)
    outflow = dice.chance(0.5)

    def furnish(setup):
        outlet = stream.outlet(setup, outflow, x=setup.length)
        setup.keys["boundaries"] = {"left": stream.inlet(), "right": outlet, "bottom": "wall", "top": "wall"}
        for name, along, across in (("a", 0.25, 0.5), ("b", 0.7, 0.27), ("c", 0.7, 0.73)):
            setup.probe(name, along, across)

    mirrored = [Answer("b.ux - c.ux", 0, scales.speed), Answer("b.uy + c.uy", 0, scales.speed)]
    return stream.case(*stream.setups(furnish), mirrored)


def manifold(dice):
    """A jet from a segment into a box with two or three outlets. Two of them may be mirror images."""
    cells = dice.randint(8, 12)
    nx, ny = dice.randint(3 * cells, 4 * cells), cells + 2 * dice.randint(5, 9)
    scales = dice.scales(cells, most_reynolds=60)
    stream = Stream(dice, scales, nx, ny)
    dx, width = scales.dx, scales.width
    sides = dice.choice([("bottom", "top"), ("bottom", "right", "top"), ("right", "top")])
    start, ahead, aside = dice.randint(cells, nx - cells - 3) * dx, dice.chance(0.4), dice.chance(0.4)

    def furnish(setup):
        middle = {"from": (setup.height - width) / 2, "to": (setup.height + width) / 2}
        port = {"from": start, "to": start + width}
        outlets = {
            "right": middle | stream.outlet(setup, ahead, x=setup.length),
            "bottom": port | stream.outlet(setup, aside, y=0),
            "top": port | stream.outlet(setup, aside, y=setup.height),
        }
        setup.keys["boundaries"] = {"left": [middle | stream.inlet()]}
        setup.keys["boundaries"] |= {side: [outlets[side]] if side in sides else "wall" for side in outlets}
        setup.probe("a", 0.2, 0.5)
        setup.probe("b", 0.6, 0.7)

    mirrored = [Answer("top.flow_rate - bottom.flow_rate", 0, scales.speed * width)]
    return stream.case(*stream.setups(furnish), mirrored if "bottom" in sides else [])


def disc_in_stream(dice):
    """Too slow to shed vortices, between walls, free sides or periodic ones."""
    cells = dice.randint(8, 12)
    nx, ny = dice.randint(6 * cells, 8 * cells), dice.randint(3 * cells, 4 * cells)
    scales = dice.scales(cells, most_reynolds=40)
    stream = Stream(dice, scales, nx, ny)
    sides = dice.choice(["wall", "slip"] if stream.load else ["wall", "slip", "periodic"])
    outflow, centred = dice.chance(0.6), dice.chance(0.5)
    x, across = scales.width * dice.uniform(1.8, 2.5), 0.5 if centred else dice.uniform(0.4, 0.6)

    def furnish(setup):
        outlet = stream.outlet(setup, outflow, x=setup.length)
        setup.keys["boundaries"] = {"left": stream.inlet(), "right": outlet, "bottom": sides, "top": sides}
        setup.disc("disc", x, across * setup.height, scales.width / 2)
        setup.probe("a", 0.1, 0.4)
        setup.probe("b", 0.65, 0.6)

    setup, twin = stream.setups(furnish)
    drag = scales.density * scales.speed * (scales.speed * scales.width + 15 * scales.nu)
    answers = [Answer(f"disc.force_{axis}", twin, drag) for axis in "xy"]
    answers += [Answer("disc.force_y", 0, drag)] * centred
    return stream.case(setup, twin, answers, rate=scales.speed * setup.height)


FAMILIES = (developing_channel, manifold, disc_in_stream)
