"""The proof checker, against a naive one written here and against dratify."""

import random
from itertools import product

import dratify
import pytest
from certificates import members_of

import nqsolve
from nqsolve.comparisons.proofs.checker import lrat
from nqsolve.comparisons.proofs.checker.flaws import FalseCertificate, Uncheckable
from nqsolve.comparisons.proofs.checker.lrat import check_refutation

SQUARE = [[1, 2], [-1, 2], [1, -2], [-1, -2]]
RIGHT = b"5 2 0 1 2 0\n6 0 5 3 4 0\n"


def flaw_in(proof, clauses=SQUARE, variables=2, piece=1 << 20):
    pieces = (proof[at : at + piece] for at in range(0, len(proof), piece))
    try:
        check_refutation(variables, [clauses], pieces)
    except FalseCertificate as error:
        return error.flaw
    return None


def naive_verdict(clauses, steps):
    """Whether the steps refute the clauses, and the first bad line."""
    known, last = dict(enumerate(clauses, 1)), len(clauses)
    for line, (name, literals, hints) in enumerate(steps, 1):
        if literals == "d":
            known = {key: clause for key, clause in known.items() if key not in hints}
            continue
        false, left = set(literals), None
        for hint in hints:
            left = set(known[hint]) - false if hint in known else None
            if left is None or len(left) != 1:
                break
            false.add(-min(left))
        if name <= last or left != set():
            return False, line
        if not literals:
            return True, None
        known[name], last = literals, name
    return False, None


def as_lrat(steps):
    lines = ([name, *(["d"] if c == "d" else [*c, 0]), *hints, 0] for name, c, hints in steps)
    return "".join(" ".join(map(str, line)) + "\n" for line in lines).encode()


def dratify_accepts(clauses, steps):
    formula = dratify.parse_dimacs(
        f"p cnf 49 {len(clauses)}\n" + "".join(" ".join(map(str, [*c, "0\n"])) for c in clauses)
    )
    drat = "".join(" ".join(map(str, [*c, "0\n"])) for _, c, _ in steps if c != "d")
    return dratify.check_proof(formula, drat, engine="python", check_rat=False).ok


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    path = tmp_path_factory.mktemp("lrat") / "seven.zip"
    nqsolve.prove(nqsolve.Board(7, blocked=[(0, 0), (2, 3), (5, 1)]), path)
    members = members_of(path)
    clauses = [
        list(map(int, line.split()))[:-1] for line in members["formula.cnf"].splitlines()[1:]
    ]
    steps = []
    for line in members["proof.lrat"].splitlines():
        name, *numbers = map(int, line.split())
        end = numbers.index(0)
        steps.append((name, numbers[:end], numbers[end + 1 : -1]))
    return clauses, steps


def mutated(rng, clauses, steps):
    clauses, steps = list(clauses), list(steps)
    at = rng.randrange(len(steps))
    name, literals, hints = steps[at]
    literals, hints = list(literals), list(hints)
    steps[at] = name, literals, hints
    match rng.randrange(11):
        case 0:
            del steps[at:]
        case 1:
            del steps[at]
        case 2:
            steps.insert(rng.randrange(len(steps)), steps.pop(at))
        case 3 if literals:
            literals.pop(rng.randrange(len(literals)))
        case 4 if literals:
            literals[rng.randrange(len(literals))] *= -1
        case 5:
            literals.append(rng.choice([-1, 1]) * rng.randint(1, 49))
        case 6:
            hints.pop(rng.randrange(len(hints)))
        case 7:
            hints.insert(rng.randrange(len(hints)), hints.pop(rng.randrange(len(hints))))
        case 8:
            hints[rng.randrange(len(hints))] = rng.randint(1, steps[-1][0] + 1)
        case 9:
            steps.insert(at, (name, "d", [rng.randint(1, name)]))
        case _:  # no longer rule a solution out
            clauses[-rng.randint(1, 10)] = [1, -1]
    return clauses, steps


def test_mutated_proofs_get_the_naive_verdict_and_line(real):
    rng, accepted = random.Random(15), 0
    for _ in range(600):
        clauses, steps = mutated(rng, *real)
        flaw = flaw_in(as_lrat(steps), clauses, 49, rng.choice([100, 1000, 10**6]))
        assert (not flaw, flaw and flaw.line) == naive_verdict(clauses, steps)
        accepted += not flaw
    assert 30 < accepted < 300


def rehinted(clauses, steps):
    """With the hints that unit propagation finds, since dratify reads none."""
    known, result = dict(enumerate(clauses, 1)), []
    for name, (_, literals, _) in enumerate((s for s in steps if s[1] != "d"), len(known) + 1):
        false, hints, size = set(literals), [], None
        while size != len(hints) and not (hints and set(known[hints[-1]]) <= false):
            size = len(hints)
            for key, clause in known.items():
                left = set(clause) - false
                if not left or (len(left) == 1 and -min(left) not in false):
                    hints.append(key)
                    if not left:
                        break
                    false.add(-min(left))
        result.append((name, literals, hints))
        known[name] = literals
    return result


def test_dratify_agrees_on_mutated_proofs(real):
    rng, verdicts = random.Random(16), []
    for _ in range(30):
        clauses, steps = mutated(rng, *real)
        verdicts.append(dratify_accepts(clauses, steps))
        assert verdicts[-1] or flaw_in(as_lrat(steps), clauses, 49)
        assert verdicts[-1] == (not flaw_in(as_lrat(rehinted(clauses, steps)), clauses, 49))
    assert set(verdicts) == {True, False}


def test_no_random_proof_refutes_a_satisfiable_formula():
    rng, refuted = random.Random(17), 0

    def clause(least):
        return [rng.choice([-2, -1, 1, 2]) for _ in range(rng.randint(least, 2))]

    for _ in range(3000):
        clauses = [clause(1) for _ in range(4)]
        steps = [
            (name, clause(0), [rng.randint(1, name) for _ in range(rng.randint(0, 4))])
            for name in (5, 6, 7)
        ]
        flaw = flaw_in(as_lrat(steps), clauses)
        assert (not flaw, flaw and flaw.line) == naive_verdict(clauses, steps)
        if not flaw:
            refuted += 1
            assert not any(all({*c} & {*m} for c in clauses) for m in product((1, -1), (2, -2)))
    assert refuted > 30


@pytest.mark.parametrize(
    "proof",
    [
        RIGHT.rstrip(),
        RIGHT.replace(b"\n", b" \r\n\n").replace(b" ", b" \t"),
        b"999999999999999998 2 2 0 1 2 0\n1 d 1 2 77 -1 0\n999999999999999999 0 999999999999999998"
        b" 3 4 0\n",
    ],
)
@pytest.mark.parametrize("piece", [1, 7, 1000])
def test_layouts_that_other_tools_write(proof, piece):
    assert not flaw_in(proof, piece=piece)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        *((text, "not a step") for text in [b"0", b"5", b"5 0", b"d 1 0", b"5 d d 0", b"5 d"]),
        *((text, "not a step") for text in [b"5 2 0 1 2", b"5 2 0 -1 2 0", b"5 2 0 1 2 0 0"]),
        *((text, "not a step") for text in [b"5 - 0 0", b"5 2-1 0 0", b"\0", b"\xff", b"5 d1 0"]),
        (b"5 2 0 1 %d 0" % (2**64 + 2), "not a step"),
        (b"5 %d 0 1 2 0" % (2**16 + 2), "no literal"),
        (b"5 -3 0 1 2 0", "no literal"),
        (b"5 2 0 1 %d 0" % (2**32 + 2), "does not exist"),
        (b"5 0 5 0", "does not exist"),
        (b"4 2 0 1 2 0", "not above"),
        (b"0 0 1 0", "not above"),
        (b"-5 0 1 0", "not above"),
        (b"5 0 1 0", "more than one literal"),
        (b"5 0 0", "no contradiction"),
        (b"5 2 0 1 0", "no contradiction"),
    ],
)
def test_bad_steps(line, reason):
    flaw = flaw_in(b"\n" + line + b"\n" + RIGHT)
    assert flaw.line == 2
    assert reason in flaw.reason


def test_deleted_clauses_stay_deleted_and_free_their_memory(monkeypatch):
    monkeypatch.setattr(lrat, "MAX_CLAUSES", 50)
    passing = b"".join(b"%d 2 0 1 2 0\n0 d %d 0\n" % (name, name - 1) for name in range(6, 999))
    assert not flaw_in(passing + b"999 0 998 3 4 0", piece=64)
    assert "clause 6, which does not" in flaw_in(passing + b"999 0 6 3 4 0", piece=64).reason
    assert "clause 3, which does not" in flaw_in(b"0 d 3 0\n" + passing + b"999 0 998 3 4 0").reason
    with pytest.raises(Uncheckable, match="limit of 50 clauses"):
        flaw_in(passing.replace(b" d ", b" d 0 -"), piece=64)


def test_an_endless_line_is_refused():
    with pytest.raises(Uncheckable, match="line past the limit"):
        check_refutation(2, [SQUARE], iter(lambda: b"1 " * 10**5, None))


def test_a_repeated_literal_is_kept_once(monkeypatch):
    """Or each hint that names the clause would walk through every copy."""
    monkeypatch.setattr(lrat, "MAX_LITERALS", 100)
    long_clause = b"5 " + b"2 " * 1000 + b"0 1 2 0\n"
    many_hints = b"6 0 " + b"5 " * 5000 + b"3 4 0\n"
    assert check_refutation(2, [SQUARE], [long_clause, many_hints]) == 2


def test_a_line_just_past_the_limit_is_refused_where_it_ends(monkeypatch):
    monkeypatch.setattr("nqsolve.comparisons.proofs.checker.lrat.MAX_LINE_BYTES", 9)
    assert check_refutation(1, [[[1], [-1]]], [b"3 0 1", b" 2 0\n"]) == 1
    with pytest.raises(Uncheckable, match="a line past the limit"):
        check_refutation(1, [[[1], [-1]]], [b"3 0 1", b" 2  0\n"])
