"""Reads the advice in a message, and changes a case as it says and no further."""

import re

NUMBER = r"(\d+(?:\.\d+)?(?:e[-+]?\d+)?)"


def times(value, factor):
    if isinstance(value, list):
        return [times(item, factor) for item in value]
    if isinstance(value, dict):
        return {key: times(item, factor) for key, item in value.items()}
    return f"{factor} * ({value})" if isinstance(value, str) else value * factor


def scaled(case, factor, *names):
    """Every key, also of a side, whose last part is one of the names."""

    def change(key, value):
        if key.rpartition(".")[2] in names:
            return times(value, factor)
        return scaled(value, factor, *names) if isinstance(value, dict) else value

    return {key: change(key, value) for key, value in case.items()}


def without(case, *keys):
    assert set(keys) <= set(case), "the advice names a key that the case does not give"
    return {key: value for key, value in case.items() if key not in keys}


def set_key(case, key, value):
    value = value.strip('"')
    if re.fullmatch(NUMBER, value):
        value = int(value) if value.isdigit() else float(value)
    return case | {key: value}


def slow_down(case, what, factor, tension):
    names = ["velocity", "initial_velocity", "viscosity", *re.findall("diffusivity|source|decay", what)]
    squared = ["acceleration", "buoyancy", "pressure", *(["surface_tension"] if tension else [])]
    return scaled(scaled(case, 1 / float(factor), *names), float(factor) ** -2, *squared)


def thicken(case, what, factor, shapes, forces):
    names = "viscosity", "surface_tension" if "tension" in what else "diffusivity"
    case = scaled(case, int(factor), *names, *(["shapes"] if shapes else []))
    return scaled(case, 1 / int(factor), "acceleration", "buoyancy") if forces else case


def replace_steady(case):
    return without(case, "run.steady") | {"run.steps": 1000}


PHRASES = {
    rf'(?:Set|set|with) ([a-z_]+\.[a-z_]+) = ("[a-z-]+"|{NUMBER})': lambda case, key, value, _: set_key(
        case, key, value
    ),
    r"[Ll]eave ([a-z_.]+)(?: and ([a-z_.]+))? out(?! to)": lambda case, *keys: without(
        case, *(key for key in keys if key and key != "it")
    ),
    r"(?:remove|Leave) (flow\.magic|scalar\.magic)(?:\.| at 1/4)": without,
    r"only (scalar\.magic) = 1/4": lambda case, key: case | {key: 0.25},
    r'Use "trt"': lambda case: case | {"flow.collision": "trt"},
    rf"Lower the speeds(.*?) {NUMBER} times, and forces(, the surface tension)?": slow_down,
    r"make lattice.size (\d+) times larger": lambda case, factor: scaled(case, int(factor), "size"),
    r"with (the viscosity.*?|both viscosities.*?) (\d+) times larger(, and the shapes too)?"
    r"(, and forces as many times smaller)?": thicken,
    r"Raise (run\.(?:steps|time)) to go on": lambda case, key: case | {key: 100 * case[key]},
    rf"Raise run.steady to {NUMBER}": lambda case, value: case | {"run.steady": float(value)},
    r"Replace run.steady by run.time or run.steps": replace_steady,
    rf"Raise the transverse dispersivity to {NUMBER}": lambda case, value: (
        case | {"medium.dispersivity": [case["medium.dispersivity"][0], float(value)]}
    ),
    rf"and well from {NUMBER}": lambda case, value: case | {"shan_chen.coupling": float(value)},
    rf"above {NUMBER} the interface is too sharp": lambda case, value: (
        case | {"shan_chen.coupling": float(value)}
    ),
}


def follow(message, case):
    """Of alternatives, this takes those before any "If it still"."""
    advice, changed = message.partition("If it still")[0], case
    for phrase, change in PHRASES.items():
        for match in re.finditer(phrase, advice):
            changed = change(changed, *match.groups())
    assert changed != case, f"no advice was understood in: {message}"
    return changed
