"""What a case says is kept, and what it leaves out is not guessed."""

import pytest
from harness import assert_same_bits

TIGHT = {
    "lattice.size": [4, 12],
    "flow.viscosity": 0.1,
    "flow.acceleration": [1e-5, 0],
    "medium.permeability": 1,
    "boundaries.bottom": "wall",
    "run.steps": 50,
}


def test_given_magic_is_kept_under_strong_drag(duet):
    chosen = duet.run(TIGHT, output="chosen")
    assert b"magic =" not in chosen.read("case")
    assert_same_bits(duet.run(TIGHT | {"flow.magic": "3/8"}, output="same"), chosen)
    given = duet.run(TIGHT | {"flow.magic": "3/16"})
    assert given.final["mean_ux"] != chosen.final["mean_ux"]
    assert_same_bits(duet.run(given.read("case").decode(), output="again"), given)


@pytest.mark.parametrize("given", [{"flow.magic": 0.1875}, {"flow.collision": "trt"}])
def test_given_scheme_is_another_case_than_a_chosen_one(duet, given):
    ((key, value),) = given.items()
    duet.run(TIGHT)
    assert f"this one has {key} = {value}" in duet.refuse(TIGHT | given)
    duet.run(TIGHT | given, "--overwrite")
    assert f"it has {key} = {value}" in duet.refuse(TIGHT)
