import pytest

from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.contract import check_backend

SLOW = {"mip", "mip:highs", "minizinc", "ganak", "z3"}
NAMES = [pytest.param(i.name, marks=pytest.mark.slow if i.name in SLOW else ()) for i in BUILT_IN]


@pytest.mark.parametrize("name", NAMES)
def test_every_backend_and_variant_keeps_the_contract(name):
    check_backend(name)
