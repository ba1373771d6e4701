"""Results whose fields a test chooses, and readers for what is exported from them."""

import h5py
import numpy as np


def craft(duet, case, fields, output="out"):
    """A result of one frame. `fields` maps x and y to arrays by name; solid cells stay 0."""
    result = duet.run(
        {"flow.viscosity": 0.1, "run.steps": 0, "lattice.precision": "double"} | case, output=output
    )
    x, y = np.meshgrid(result.read("x"), result.read("y"))
    fluid = result.fluid
    (path,) = (result.folder / "fields").iterdir()
    with h5py.File(path, "r+") as file:
        for name, values in fields(x, y).items():
            file[f"{path.stem}/{name}"][...] = np.where(fluid, values, 0)
    return result, x, y


def read_table(path):
    return np.genfromtxt(path, delimiter=",", names=True, ndmin=1)


def exported_field(duet, name, result="out"):
    duet.command("export", result, "--field", name, "--step", "last", "--output", "field.h5")
    with h5py.File(duet.directory / "field.h5") as file:
        return file[name][0].astype(float)


def flip_a_stored_bit(path, dataset):
    with h5py.File(path) as file:
        offset = file[dataset].id.get_chunk_info(0).byte_offset
    content = bytearray(path.read_bytes())
    content[offset + 9] ^= 1
    path.write_bytes(content)
