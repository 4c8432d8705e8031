import pytest

from nqsolve.solvers.catalog import BUILT_IN
from nqsolve.solvers.contract import check_backend


@pytest.mark.parametrize("name", [info.name for info in BUILT_IN])
def test_every_backend_and_variant_keeps_the_contract(name):
    check_backend(name)
