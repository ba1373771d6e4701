"""A case's keys. Families think of a flow along x; the case is written turned, and its series turned back."""

import json
import math
import re
from dataclasses import dataclass

import numpy as np

SIDES = ("left", "bottom", "right", "top")  # a quarter turn takes each to the next
VECTOR_COLUMNS = (("ux", "uy"), ("force_x", "force_y"))


@dataclass(frozen=True)
class Table:
    rows: tuple

    def __neg__(self):
        return Table(tuple((time, -value) for time, value in self.rows))

    def text(self):
        return "time,value\n" + "".join(f"{time},{value}\n" for time, value in self.rows)


def turned(keys):
    """By a quarter, anticlockwise: (x, y) goes to (height - y, x)."""
    nx, ny = keys["lattice"]["size"]
    height = ny * keys["lattice"]["dx"]

    def point(x, y, *rest):
        return [height - y, x, *rest]

    def turn(value, key=""):
        match key, value:
            case "size", _:
                return [ny, nx]
            case "at" | "circle", _:
                return point(*value)
            case "polygon", _:
                return [point(*corner) for corner in value]
            case "velocity" | "initial_velocity" | "acceleration", _:
                along, across = turn(value)
                return [f"-({across})" if isinstance(across, str) else -across or 0, along]
            case "boundaries", _:
                return {SIDES[(SIDES.index(name) + 1) % 4]: side(name, item) for name, item in value.items()}
            case _, dict():
                return {name: turn(item, name) for name, item in value.items()}
            case _, list() | tuple():
                return [turn(item) for item in value]
            case _, str() if key != "name":
                return re.sub(r"\b[xy]\b", lambda name: "y" if name[0] == "x" else f"({height} - x)", value)
        return value

    def side(name, value):
        if isinstance(value, list) and name in ("left", "right"):
            value = [part | {"from": height - part["to"], "to": height - part["from"]} for part in value]
        return turn(value)

    return turn(keys)


class Setup:
    """`zeros` holds what gravity and a gauge pressure add to a column, and `slack` how well that is known."""

    def __init__(self, scales, nx, ny, turns):
        self.scales, self.turns, self.cells = scales, turns, nx * ny
        self.length, self.height = nx * scales.dx, ny * scales.dx
        self.gravity, self.gauge = (0.0, 0.0), 0.0
        self.zeros, self.slack = {}, {}
        self.keys = {
            "lattice": {"size": [nx, ny], "dx": scales.dx},
            "flow": {"viscosity": scales.nu, "density": scales.density},
        }

    def load(self, gravity=(0.0, 0.0), gauge=0.0):
        """Adds what only shifts the pressure. It comes before sides, probes and discs."""
        self.gravity, self.gauge = gravity, gauge
        if any(gravity):
            self.keys["flow"]["acceleration"] = list(gravity)

    @property
    def head(self):
        """The hydrostatic pressure's range over the box."""
        return self.scales.density * (abs(self.gravity[0]) * self.length + abs(self.gravity[1]) * self.height)

    @property
    def can_be_written(self):
        """Whether a double, which holds the resting pressure, has five digits left for the flow's."""
        return math.ulp(abs(self.gauge) + self.head) < 1e-5 * self.scales.stress

    def resting_pressure(self, x=None, y=None):
        """At a point; or along a line, where it is an expression if gravity acts along it."""
        weights = [self.scales.density * part for part in self.gravity]
        places = list(zip("xy", (x, y), weights, strict=True))
        fixed = self.gauge + sum(weight * place for _, place, weight in places if place is not None)
        varying = [f" + {weight} * {name}" for name, place, weight in places if place is None and weight]
        return f"{fixed}{''.join(varying)}" if varying else fixed

    def probe(self, name, along, across):
        """At the centre of the cell that holds these shares of the box, so that nothing is interpolated."""
        nx, ny = self.keys["lattice"]["size"]
        x, y = ((int(cell) + 0.5) * self.scales.dx for cell in (along * nx, across * ny))
        self.keys.setdefault("probes", []).append({"name": name, "at": [x, y]})
        self.zeros[f"{name}.pressure"] = self.resting_pressure(x, y)
        self.slack[f"{name}.pressure"] = 1e-14 * self.head + 1e-14 * abs(self.gauge)  # for rounding
        return x, y

    def shape(self, **keys):
        self.keys.setdefault("geometry", {"shapes": []})["shapes"].append(keys)

    def disc(self, name, x, y, radius):
        """Grows, by under a cell, until its cells have its area: so its buoyancy is known to 0.5%."""
        dx = self.scales.dx
        across, along = (np.indices(self.keys["lattice"]["size"][::-1]) + 0.5) * dx
        distance = np.hypot(along - x, across - y)
        radius = min(
            (radius + dx * (0.003 + part / 100) for part in range(100)),
            key=lambda r: max(abs(np.sum(distance <= r) * dx**2 / (math.pi * r**2) - 1), 0.002),
        )
        self.shape(name=name, circle=[x, y, radius])
        displaced = self.scales.density * math.pi * radius**2
        for axis, part in zip("xy", self.gravity, strict=True):
            self.zeros[f"{name}.force_{axis}"] = -displaced * part
            self.slack[f"{name}.force_{axis}"] = 0.005 * displaced * math.hypot(*self.gravity)
        return radius

    def write(self, path):
        """The case file, with its tables beside it."""
        tables = []

        def text(value):
            if isinstance(value, Table):
                tables.append(path.with_name(f"{path.stem}_{len(tables)}.csv"))
                tables[-1].write_text(value.text())
                return text({"table": tables[-1].name})
            if isinstance(value, dict):
                return "{ " + "".join(f"{key} = {text(item)}; " for key, item in value.items()) + "}"
            if isinstance(value, list):
                return "(" + ", ".join(map(text, value)) + ")"
            return json.dumps(value)

        keys = self.keys
        for _ in range(self.turns):
            keys = turned(keys)
        path.write_text("".join(f"{group} = {text(value)};\n" for group, value in keys.items()))

    def read(self, path):
        """The columns of series.csv, turned back and less their zeros. An empty cell is NaN."""
        header, *lines = path.read_text().splitlines()
        rows = np.array([[float(cell or "nan") for cell in line.split(",")] for line in lines])
        series = {}
        for name, column in zip(header.split(","), rows.T, strict=True):
            owner, dot, quantity = name.partition(".")
            if owner in SIDES:
                owner = SIDES[(SIDES.index(owner) - self.turns) % 4]
            series[owner + dot + quantity] = column
        for along, across in VECTOR_COLUMNS:
            columns = [name for name in series if re.search(rf"(^|[._]){along}$", name)]
            for stem in [name.removesuffix(along) for name in columns]:
                first, second = stem + along, stem + across
                for _ in range(self.turns):
                    series[first], series[second] = series[second], -series[first]
        return {name: column - self.zeros.get(name, 0) for name, column in series.items()}
