"""Random cases, each of which can be written in any of the square's eight orientations."""

from dataclasses import dataclass
from itertools import product

import h5py
import numpy as np

MODELS = ("flow", "scalar", "reacting", "medium", "shan_chen", "frozen", "second_fluid", "solute")
COLLISIONS = {"shan_chen": ("trt", "bgk"), "second_fluid": ("trt",), "solute": ("trt",)}
SIDE_NAMES = (("left", "right"), ("bottom", "top"))


@dataclass(frozen=True)
class Orientation:
    """Mirrors each axis whose sign is -1, and then may exchange the two."""

    signs: tuple = (1, 1)
    exchanges: bool = False

    def pair(self, values):
        return list(values)[:: -1 if self.exchanges else 1]

    def array(self, values):
        """Of [..., y, x]."""
        values = values[..., :: self.signs[1], :: self.signs[0]]
        return np.swapaxes(values, -1, -2) if self.exchanges else values

    def vector(self, components):
        return self.pair(sign * value for sign, value in zip(self.signs, components, strict=True))

    def vector_field(self, components):
        return [self.array(component) for component in self.vector(components)]

    def point(self, point, size):
        return self.pair(p if s > 0 else n - p for p, s, n in zip(point, self.signs, size, strict=True))

    def coordinate(self, axis, size):
        """An expression for the case's own coordinate along that axis."""
        name = "xy"[axis ^ self.exchanges]
        return name if self.signs[axis] > 0 else f"({size[axis]} - {name})"

    def side(self, axis, end):
        return SIDE_NAMES[axis ^ self.exchanges][end ^ (self.signs[axis] < 0)]


UPRIGHT, *TURNS = (
    Orientation(signs, exchanges) for signs in product((1, -1), repeat=2) for exchanges in (False, True)
)


class RandomCase:
    """The seed decides everything, whatever the orientation."""

    def __init__(self, duet, seed, turn=UPRIGHT):
        self.duet, self.turn, self.chance = duet, turn, np.random.default_rng(seed)
        self.model = MODELS[seed % len(MODELS)]
        self.has_phase = self.model in ("shan_chen", "second_fluid", "solute")
        self.has_scalar = self.model not in ("flow", "shan_chen", "second_fluid")
        self.size = [int(self.chance.integers(1, self.pick(5, 30, 30, 90))) for _ in range(2)]
        self.keys = {
            "flow.viscosity": self.chance.uniform(0.05, 0.3),
            "flow.acceleration": turn.vector(self.chance.uniform(-2e-5, 2e-5, 2)),
            "flow.collision": self.pick(*COLLISIONS.get(self.model, ("trt", "bgk", "regularized"))),
            "run.steps": int(self.chance.integers(20, 60)),
            "output.every": int(self.chance.integers(11, 40)),
            "checkpoint.enabled": False,
        }
        self.add_solids()
        self.add_fields()
        self.side_kinds = [self.add_sides(axis) for axis in range(2)]

    def pick(self, *choices):
        return choices[self.chance.integers(len(choices))]

    def noise(self, low, high):
        return self.chance.uniform(low, high, self.size[::-1])

    def field(self, name, values):
        with h5py.File(self.duet.directory / f"{name}.h5", "w") as file:
            file["values"] = values
        return {"file": f"{name}.h5", "dataset": "values"}

    def random_field(self, name, low, high):
        return self.field(name, self.turn.array(self.noise(low, high)))

    def add_solids(self):
        """The first row and column stay open, so that every inlet has a way out."""
        solid = self.noise(0, 1) < self.pick(0, 0.03, 0.15, 0.35)
        solid[0, :] = solid[:, 0] = False
        self.keys["geometry"] = {"image": self.duet.write_image(self.turn.array(solid)), "threshold": 128}
        centre, radius = (self.chance.uniform(0.4, 0.9, 2) * self.size), 0.25 * min(self.size)
        corners = [
            self.turn.point(centre + self.chance.uniform(-radius, radius, 2), self.size) for _ in range(3)
        ]
        outline = self.pick(
            {"circle": [*self.turn.point(centre, self.size), radius]}, {"polygon": corners}, None
        )
        if outline and min(self.size) > 8:
            self.keys["geometry"]["shapes"] = [outline]

    def add_fields(self):
        velocity = self.turn.vector_field([self.noise(-0.01, 0.01) for _ in range(2)])
        self.keys["flow.initial_velocity"] = [self.field(f"u{i}", part) for i, part in enumerate(velocity)]
        if self.model == "shan_chen":
            self.keys["shan_chen"] = {
                "coupling": self.chance.uniform(2, 3),
                "adhesion": self.chance.uniform(-0.2, 0.2),
                "viscosity": self.chance.uniform(0.1, 0.3),
                "initial": self.random_field("share", 0, 1),
            }
        if self.model in ("second_fluid", "solute"):
            self.keys["second_fluid"] = {
                "surface_tension": self.chance.uniform(0.001, 0.02),
                "contact_angle": self.chance.uniform(30, 150),
                "density": 10 ** self.chance.uniform(-1, 1),
                "viscosity": self.chance.uniform(0.05, 0.3),
                "initial": self.random_field("share", 0.01, 0.99),
            }
        if self.has_scalar:
            self.keys["scalar.diffusivity"] = self.chance.uniform(0.02, 0.2)
            self.keys["scalar.initial"] = self.random_field("scalar", 1, 2)
        if self.model == "solute":
            self.keys["scalar.diffusivity"] /= 2
            self.keys["scalar.partition"] = self.pick(0, 0.03, 1, 30)
            self.keys["scalar.second_diffusivity"] = 10 ** self.chance.uniform(-5, -1)
        if self.model == "scalar":
            self.keys["scalar.buoyancy"] = self.turn.vector(self.chance.uniform(-1e-4, 1e-4, 2))
            self.keys["scalar.reference"] = 1.5
        if self.model == "reacting":
            self.keys["scalar.source"] = self.random_field("source", 0, 1e-3)
            self.keys |= {"scalar.decay": 1e-3, "scalar.retardation": 1.5, "scalar.wall_reaction": 0.01}
        if self.model == "medium":
            self.keys["medium"] = {
                "permeability": self.random_field("permeability", 0.5, 50),
                "porosity": self.random_field("porosity", 0.5, 1),
                "dispersivity": [0.5, 0.1],
            }
        if self.model == "frozen":
            self.keys["scalar.start"] = "steady-flow"
            self.keys["medium.depth"] = 8  # a drag, without which a periodic flow would never settle

    def signal(self, axis, size):
        """Around `size`, and of place, time, both or neither. It has no jump at a periodic seam."""
        angle = f"2 * pi * {self.turn.coordinate(1 - axis, self.size)} / {self.size[1 - axis]}"
        time = 0 if self.model == "frozen" else "t"
        wave = self.pick(
            "1", f"cos({time} / 9)", f"(1 + sin({angle}) / 2)", f"(2 + cos({angle} + {time} / 7)) / 2"
        )
        return f"{size} * {wave}"

    def velocity(self, axis, normal, tangential):
        sizes = [normal, tangential][:: -1 if axis else 1]
        parts = [
            self.signal(axis, sign * size) if size else 0
            for sign, size in zip(self.turn.signs, sizes, strict=True)
        ]
        return {"velocity": self.turn.pair(parts)}

    def closed_side(self, axis):
        at_rest = self.pick({"type": "wall"}, {"type": "slip"})
        side = at_rest if self.model == "shan_chen" else self.pick(at_rest, self.velocity(axis, 0, 0.01))
        if self.has_scalar:
            conditions = [{}, {"scalar": self.signal(axis, 1.5)}, {"scalar_supply": self.signal(axis, 1e-3)}]
            side |= self.pick(*conditions[: 2 if self.has_phase else 3])
        return side

    def add_sides(self, axis):
        kind = self.pick("periodic", "closed", "closed" if self.model == "shan_chen" else "open")
        if kind == "closed":
            sides = [self.closed_side(axis) for _ in range(2)]
        elif kind == "open":
            inlet = self.pick(self.velocity(axis, 0.005, 0.001), {"pressure": self.signal(axis, 1e-4)})
            if self.has_scalar:
                inlet[self.pick("scalar", "scalar_inflow")] = self.signal(axis, 2)
            if self.has_phase:
                inlet["phase"] = f"0.4 + {self.signal(axis, 0.3)}"
            outlet = self.pick({"pressure": 0}, {"type": "outflow"})
            sides = [inlet, outlet | ({"scalar_inflow": 1.2} if self.has_scalar else {})]
        else:
            sides = ["periodic"] * 2
        self.keys |= {f"boundaries.{self.turn.side(axis, end)}": side for end, side in enumerate(sides)}
        return kind
