"""From a plan to its boards, each with the name and the text of its file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

from nqsolve.board import Board, Placement
from nqsolve.checking.rules import obstacle
from nqsolve.errors import InputError, Setting
from nqsolve.packed_board import PackedBoard, pack
from nqsolve.reading.puzzle import Puzzle
from nqsolve.solvers.api import Solution, first
from nqsolve.solvers.generating import models
from nqsolve.solvers.generating.chance import Chance
from nqsolve.solvers.generating.plan import GenerationPlan, InstanceKind
from nqsolve.solvers.generating.regions import Grade, grade_of, region_puzzle
from nqsolve.wording import plural
from nqsolve.writing.formats import board_text

Marks = list[tuple[int, int]]

_MODELS = {
    InstanceKind.DIAGONALS: models.excluded_diagonals,
    InstanceKind.BLOCKED: models.blocked_cells,
    InstanceKind.COMPLETION: models.given_queens,
}


@dataclass(frozen=True)
class GeneratedFile:
    amount: int | None  # None where the plan left it open
    number: int
    text: str
    board: PackedBoard
    diagonals: int | None = None
    solution: Placement | None = None
    grade: Grade | None = None

    def name(self, plan: GenerationPlan) -> str:
        """Unlike any published file's, so that no published verdict is matched to it."""
        amount = "" if self.amount is None else f"-m{self.amount}"
        suffix = "txt" if plan.kind.is_puzzle else "param"
        amount += f"-k{plan.stars}" * (plan.stars > 1)
        return f"{plan.kind}-n{plan.n}{amount}-s{plan.seed}-{self.number}.{suffix}"


def draw_files(plan: GenerationPlan) -> Iterator[GeneratedFile]:
    """A board depends on its kind, size, seed, amount and number, and on no more of the plan."""
    if plan.kind.is_puzzle:
        yield from _puzzles(plan)
        return
    for number in range(1, plan.count + 1):
        for amount, marks in _marks(plan, number):
            yield _instance(plan, amount, number, marks)


def _marks(plan: GenerationPlan, number: int) -> Iterator[tuple[int | None, Marks]]:
    """Each amount takes the start of the first attempt that gets that far."""
    label, model = f"{plan.kind} {plan.n} {plan.seed} {number}", _MODELS[plan.kind]
    if plan.amounts is None:
        yield None, list(model(plan.n, Chance(f"{label} 0")))
        return
    waiting, longest = plan.amounts, 0
    attempts = max(5, min(5_000, 1_000_000 // plan.n**2))
    for attempt in range(attempts):
        marks = list(islice(model(plan.n, Chance(f"{label} {attempt}")), waiting[-1]))
        reached = [amount for amount in waiting if amount <= len(marks)]
        yield from ((amount, marks[:amount]) for amount in reached)
        waiting, longest = waiting[len(reached) :], max(longest, len(marks))
        if not waiting:
            return
    raise InputError(
        f"the random model fitted at most {plural(longest, plan.kind.noun)} on board {number} "
        f"in {attempts:,} attempts: lower ",
        Setting("amount"),
    )


def _instance(plan: GenerationPlan, amount: int | None, number: int, marks: Marks) -> GeneratedFile:
    """In the layout of CSPLib's files, which its models and scripts read."""
    n, diagonals = plan.n, None
    if plan.kind is InstanceKind.DIAGONALS:
        board = Puzzle(Board(n), tuple(marks)).excluding(diagonals := len(marks))
        text = f"n = {n}\nnumdiags = {diagonals}\ndiags = {[list(pair) for pair in marks]}\n"
    elif plan.kind is InstanceKind.BLOCKED:
        board = Board(n, blocked=marks)
        text = f"letting n = {n}\nletting blocks = {sorted([r + 1, c + 1] for r, c in marks)}\n"
    else:
        board = Board(n, marks)
        text = f"letting n = {n}\nletting init = {sorted(map(list, marks))}\n"
    return GeneratedFile(amount, number, text, pack(board), diagonals)


def _puzzles(plan: GenerationPlan) -> Iterator[GeneratedFile]:
    """One sequence of puzzles, less the repeats and those with an amount that is not wanted."""
    wanted: set[int | None] = {*plan.amounts} if plan.amounts else {None}
    found: Counter[int | None] = Counter()
    seen: set[PackedBoard] = set()
    patience, last_kept = max(20, min(1_000, 500_000 // plan.n**3)), 0
    for attempt in count():
        chance = Chance(f"{plan.kind} {plan.n} {plan.seed} {attempt}")
        has_regions = plan.kind is InstanceKind.REGIONS
        made = (
            region_puzzle(plan.n, plan.stars, chance)
            if has_regions
            else random_puzzle(plan.n, chance)
        )
        board, solution = made or (None, None)
        amount = len(board.queens) if board and plan.amounts else None
        if board and amount in wanted and (packed := pack(board)) not in seen:
            seen.add(packed)
            found[amount] += 1
            grade = grade_of(board) if has_regions else None
            text = (f"Grade: {grade}\n" if grade else "") + board_text(board)
            yield GeneratedFile(amount, found[amount], text, packed, solution=solution, grade=grade)
            last_kept = attempt
            if found[amount] == plan.count:
                wanted.remove(amount)
        if not wanted:
            return
        if attempt - last_kept >= patience:
            raise _too_few(plan, min(wanted, key=lambda a: (found[a], a)), found, attempt + 1)


def _too_few(
    plan: GenerationPlan, amount: int | None, found: Counter[int | None], tried: int
) -> InputError:
    givens = "" if amount is None else f" with {plural(amount, 'given')}"
    puzzles = plural(found[amount], "different puzzle") if found[amount] else "no puzzle"
    advice = ("lower ", Setting("count")) if found[amount] else ("change ", Setting("amount"))
    return InputError(f"found {puzzles} of size {plan.n}{givens} in {tried:,} attempts: ", *advice)


def random_puzzle(n: int, chance: Chance, backend: str = "auto") -> tuple[Board, Placement]:
    """A puzzle and its solution. The empty board of size n must have a solution.

    Every choice rests on whether a board has a solution, so all sound backends agree on it.
    """
    board = _random_solution(n, chance, backend)
    solution = tuple(column for _, column in sorted(board.queens))
    # One pass is enough: a given that is needed is still needed once others have gone.
    for queen in chance.shuffled(enumerate(solution)):
        fewer = board.replacing(queens=board.queens - {queen})
        # Any second solution must avoid the cell of the given that was dropped.
        if first(fewer.adding(blocked=[queen]), backend) is None:
            board = fewer
    return board, solution


def _random_solution(n: int, chance: Chance, backend: str) -> Board:
    """Go through the cells in random order, and put a queen on each that leaves a solution."""
    board = Board(n)
    known: Solution = ()  # a solution of `board`, which saves asking about its cells
    for number in chance.shuffled(range(n * n)):
        row, column = divmod(number, n)
        trial = board.adding([(row, column)])
        if known and known[row] == column:
            board = trial
        elif not obstacle(trial) and (found := first(trial, backend)):
            board, known = trial, found
    return board
