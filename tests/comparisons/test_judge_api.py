import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nqsolve

FOUR = [(1, 3, 0, 2), (2, 0, 3, 1)]
TEXT = "2 4 1 3\n3 1 4 2\n"
LEETCODE = [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]


def one_list_reused():
    columns = []
    for placement in FOUR:
        columns[:] = placement
        yield columns


@pytest.mark.parametrize(
    ("output", "options", "status"),
    [
        (TEXT, {}, "accepted"),
        (TEXT.encode("utf-16"), {}, "accepted"),
        (io.StringIO(TEXT), {}, "accepted"),
        (TEXT.splitlines(), {}, "accepted"),
        (FOUR, {}, "accepted"),
        (np.array(FOUR), {}, "accepted"),
        (np.array(FOUR) + 1, {}, "rejected"),
        (np.array(FOUR) + 1, {"base": 1}, "accepted"),
        (one_list_reused(), {}, "accepted"),
        (LEETCODE, {}, "accepted"),
        (LEETCODE[:1], {}, "rejected"),
        (LEETCODE[0], {"task": "first"}, "accepted"),
        ([list(enumerate(placement)) for placement in FOUR], {}, "accepted"),
        (FOUR[0], {"task": "first"}, "accepted"),
        ([(0, 1, 0, 0)], {"task": "first"}, "rejected"),
        ([FOUR[0], None], {}, "rejected"),
        (2, {}, "accepted"),
        (np.int64(1302), {}, "rejected"),
        (None, {}, "rejected"),
        ([], {}, "rejected"),
        ("1 3 0 2\n2 0 ? 1", {}, "unreadable"),
        ("s UNKNOWN", {}, "inconclusive"),
    ],
)
def test_every_kind_of_output_gets_a_status(output, options, status):
    judgement = nqsolve.judge(4, output, **options)
    assert (judgement.status, bool(judgement)) == (status, status == "accepted")


def test_a_file_is_judged_from_a_thread(tmp_path):
    (tmp_path / "out.txt").write_text(TEXT)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(nqsolve.judge, 4, tmp_path / "out.txt").result().status == "accepted"


def test_python_is_told_of_parameters_and_never_of_flags():
    text = str(nqsolve.judge(8, 12))
    assert "symmetry class (if that is meant, add `unique`)" in text
    assert "--" not in text + str(nqsolve.judge(4, FOUR[:1]))


@pytest.mark.parametrize(
    "options", [{"task": "some"}, {"base": 2}, {"timeout": 0}, {"format": "x"}]
)
def test_bad_settings_are_refused(options):
    with pytest.raises(nqsolve.InputError):
        nqsolve.judge(4, FOUR, **options)
