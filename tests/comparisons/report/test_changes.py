"""The report on two records."""

from dataclasses import replace

import pytest
from report_samples import comparison, instances, result, runs, sizes, timed

from nqsolve import Board, Complete, InputError


def test_losing_a_witness_is_not_losing_a_solution(render):
    board, own = Board(8, [(0, 0)]), runs("sat", Complete(4), 1)
    before, after = (comparison([result(board, own, between)]) for between in (["sat"], []))
    assert "Same answer without confirmation: 1." in render(".md", before, after)


def test_one_outlier_does_not_make_a_backend_slower_overall(render):
    text = render(".md", timed(a=[0.001, 1, 2]), timed(a=[0.03, 1, 1]))
    assert "| `a` | mixed |" in text and ", before and after" in text


def test_two_records_show_what_changed(render):
    after = sizes(cpsat_factor=2, version="2.0")
    other = result(Board(9), runs("simd", Complete(352), 1, fingerprint="0" * 32))
    text = render(".md", sizes(), replace(after, boards=(*after.boards[:-1], other)))
    assert "Different answer: 1, wrong in both: " in text
    assert "`ortools` changed from `1.0` to `2.0`" in text
    assert "| `cpsat` | 2.0× slower |" in text
    assert "352 solutions `f9f9f9f9`, confirmed | 352 solutions `00000000`" in text
    with pytest.raises(InputError, match="tasks are all and first"):
        render(".md", sizes(), instances())
