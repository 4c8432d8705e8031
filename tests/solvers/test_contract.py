from dataclasses import replace

import pytest

from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.contract import check_backend

SLOW = {"mip", "mip:highs", "minizinc", "ganak", "z3"}
NAMES = [pytest.param(i.name, marks=pytest.mark.slow if i.name in SLOW else ()) for i in BUILT_IN]


@pytest.mark.parametrize("name", NAMES)
def test_every_backend_and_variant_keeps_the_contract(name):
    check_backend(name)


def test_a_backend_that_ignores_a_rule_it_declares_breaks_the_contract(monkeypatch):
    choice = choose("backtrack")
    kind = type(choice.create())
    honest = kind.count
    monkeypatch.setattr(
        kind, "count", lambda self, b: honest(self, b.under(replace(b.rules, walls=False)))
    )
    with pytest.raises(AssertionError, match="walls=True"):
        check_backend("backtrack")
