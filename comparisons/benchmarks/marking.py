"""Marking a class in five languages, against a plain script that only builds and runs it."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import NQSOLVE, cost_of, seconds_of, show

PYTHON = """
def go(n, q):
    if len(q) == n:
        print(*("." * c + "Q" + "." * (n - 1 - c) for c in q), "", sep="\\n")
        return 1
    free = (c for c in range(n) if all(
        c != x and c - x != len(q) - r and (x - c != len(q) - r or SLIP) for r, x in enumerate(q)))
    return sum(go(n, [*q, c]) for c in free)
print("Total:", go(int(input()), []))
"""
BRACES = """
int go(int n, int row) {
    if (row == n) {
        for (int r = 0; r < n; r++) {
            for (int c = 0; c < n; c++) put(q[r] == c ? "Q" : ".");
            put("\\n");
        }
        put("\\n");
        return 1;
    }
    int total = 0;
    for (int c = 0; c < n; c++) {
        int r = 0;
        while (r < row && c != q[r] && c - q[r] != row - r && (q[r] - c != row - r || SLIP)) r++;
        if (r == row) { q[row] = c; total += go(n, row + 1); }
    }
    return total;
}
"""
SOURCES = {
    "py": PYTHON,
    "c": '#include <stdio.h>\nint q[99]; void put(char *s) { printf("%s", s); }'
    + BRACES
    + 'int main() { int n; scanf("%d", &n); printf("Total: %d\\n", go(n, 0)); }',
    "cpp": "#include <iostream>\nint q[99]; void put(const char *s) { std::cout << s; }"
    + BRACES
    + 'int main() { int n; std::cin >> n; n = go(n, 0); std::cout << "Total: " << n; }',
    "java": "class Main { int[] q = new int[99]; void put(String s) { System.out.print(s); }"
    + BRACES
    + 'public static void main(String[] a) { System.out.println("Total: "'
    + " + new Main().go(new java.util.Scanner(System.in).nextInt(), 0)); } }",
    "js": 'let q = [], text = ""; const put = (s) => text += s;'
    + BRACES.replace("int go(int n, int row)", "function go(n, row)").replace("int ", "let ")
    + 'const total = go(+require("fs").readFileSync(0), 0); console.log(text + "Total: " + total);',
}
COMMANDS = {  # to build, and to run
    "py": ([], [sys.executable, "FILE"]),
    "c": (["gcc", "FILE"], ["./a.out"]),
    "cpp": (["g++", "FILE"], ["./a.out"]),
    "java": (["javac", "-d", ".", "FILE"], ["java", "Main"]),
    "js": ([], ["node", "FILE"]),
}


def hand_in(folder: Path, students: int) -> None:
    """The languages take turns, and one student in four forgets a diagonal."""
    folder.mkdir()
    for number in range(students):
        suffix, source = list(SOURCES.items())[number % len(SOURCES)]
        slip = "1 > 0" if number % 4 == 3 else "0 > 1"
        (folder / f"student{number}.{suffix}").write_text(source.replace("SLIP", slip))


def run_plainly(folder: Path, scratch: Path) -> None:
    run = partial(subprocess.run, cwd=scratch, check=True, capture_output=True)
    for file in folder.iterdir():
        commands = COMMANDS[file.suffix[1:]]
        build, command = ([word.replace("FILE", str(file)) for word in c] for c in commands)
        if build:
            run(build)
        for n in range(1, 9):
            run(command, input=b"%d\n" % n)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    students = parser.parse_args().students
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        hand_in(work := root / "work", students)
        cost_of([*NQSOLVE, "compare", "1..8"])  # so that nothing is left to compile
        plain = seconds_of(partial(run_plainly, work, root))
        results = "--report", root / "marks.html", "--feedback", root / "feedback"
        command = [*NQSOLVE, "compare", "1..8", "--each", work, *results]
        marking = cost_of(command, table := root / "table.txt", statuses=(0, 1))
        if f"{students - students // 4} of {students} programs passed" not in table.read_text():
            sys.exit(table.read_text())
    what = f"{students} submissions on 1..8, marked ({marking.seconds:.0f} s) / built and run"
    show(what, marking.seconds / plain, at_most=1.5)


if __name__ == "__main__":
    main()
