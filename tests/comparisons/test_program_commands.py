import pickle
import shlex
import sys

import pytest

from nqsolve import InputError
from nqsolve.comparisons.crosscheck.programs.commands import programs_of, split_words

PYTHON = shlex.quote(sys.executable)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def one(command):
    (program,) = programs_of(command)
    return program


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ('q --x="c d" {n}', ["q", "--x=c d", "{n}"]),
        (r'"C:\Program Files\q.exe" C:\a\b.txt', [r"C:\Program Files\q.exe", r"C:\a\b.txt"]),
        (r'python -c "print(\"a b\")" ""', ["python", "-c", 'print("a b")', ""]),
        (
            r'q "C:\my dir\\" \\server\share it' + "'s",
            ["q", "C:\\my dir\\", r"\\server\share", "it's"],
        ),
    ],
)
def test_windows_commands_split_as_windows_splits_them(command, words):
    assert split_words(command, windows=True) == words


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sh {size}", "no placeholder '{size}'"),
        ("sh --n={N}", "no placeholder '{N}'"),
        ("sh {each}", "{each} needs"),
        ("sh < board.txt", "< {file}"),
        ("sh < {fiel}", "no placeholder"),
        ("sh {n} | cat", "no shell"),
        ("mine=no-such-program {cnf}", "'no-such-program' is not a program"),
        ("no-such-program n={n}", "'no-such-program' is not a program"),
        ("THREADS=1 sh {n}", "put env in front"),
        (f"{PYTHON} absent.py {{n}}", "'absent.py' cannot be found"),
        ("glpsol --lp {lp} -o x.sol", "write {outfile} in place of 'x.sol'"),
        ("mine=", "needs a command"),
        (["a=sh {n}", "a=sh {file}"], "two programs are named 'a'"),
    ],
)
def test_a_bad_command_is_refused(command, message):
    with pytest.raises(InputError) as error:
        programs_of(command)
    assert message in str(error.value)


@pytest.mark.parametrize(
    "command",
    [
        "awk '{print}'",
        "awk 'BEGIN {x = 1} {print $1}'",
        f"{PYTHON} -c 'print({{1: 2}}, {{x for x in []}})'",
        f"""{PYTHON} -c 'x = lp = 1; print(f"{{x}} {{lp}} {{each}}")'""",
        "sh -c 'echo ${HOME} ${cnf}'",
        "sh {} {0} {a,b} {{size}}",
    ],
)
def test_the_braces_of_code_are_its_own(command):
    assert one(command).placeholders == set()


def test_a_name_is_told_from_an_argument():
    assert one("Ada L=sh n={n}").name == "Ada L"
    assert one("sh n={n}").name.startswith("external:")


@pytest.mark.parametrize(
    ("command", "family"),
    [
        ("mine=./cadical-2.1 {cnf}", "sat"),
        ("./link {cnf}", "sat"),
        ("timeout 5 ./cadical-2.1 {cnf}", "sat"),
        ("sh -c 'nqsolve export {file} --to asp | clingo 0; true'", "asp"),
        (f"{PYTHON} -m clingo {{asp}}", "asp"),
        ("env minizinc --solver org.gecode.gecode {mzn}", "gecode"),
        ("env minizinc --solver cp-sat {mzn}", "cpsat"),
        ("env minizinc --solver cp {mzn}", "gecode"),
        ("env java -jar choco-parsers-4.10.15-beta.jar {xcsp3}", "choco"),
        ("env nqsolve {file} -b python-constraint", "constraint"),
        ("cadical=sh {cnf}", None),
    ],
)
def test_an_engine_is_recognised(folder, command, family):
    (folder / "cadical-2.1").touch(mode=0o755)
    (folder / "link").symlink_to("cadical-2.1")
    assert one(command).engine == family


def test_each_file_is_a_program_that_can_be_sent_to_a_worker(folder):
    for name in "one/q.py", "two/q.py", "-x.py":
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    programs = programs_of("sh {each} {n}", "*/q.py")
    assert [program.name for program in programs] == ["one/q.py", "two/q.py"]
    assert pickle.loads(pickle.dumps(programs)) == programs
    assert [(p.name, p.file) for p in programs_of("s=sh {each}", ".")] == [("s:-x.py", "./-x.py")]


def test_patterns_and_commands_pair_off_in_order(folder):
    for name in "a.sh", "b.sh", "c.txt":
        (folder / name).touch()
    commands = ["sh {each}", "sh {n}", "cat {each}"]
    programs = programs_of(commands, ["*.sh", "c.txt"])
    assert [(p.file, commands.index(p.command)) for p in programs] == [
        ("./a.sh", 0),
        ("./b.sh", 0),
        (None, 1),
        ("./c.txt", 2),
    ]
    assert len(programs_of(commands, "*.sh")) == 5
    assert len(programs_of("sh {each}", ["*.sh", "a.sh", "c.txt"])) == 3
    with pytest.raises(InputError, match="3 patterns for 2 commands"):
        programs_of(commands, ["a.sh", "b.sh", "c.txt"])


def test_a_pattern_that_reaches_files_twice_loses_none(folder, monkeypatch):
    monkeypatch.setattr("nqsolve.comparisons.crosscheck.programs.submissions.MAX_PROGRAMS", 4)
    for name in "a/in/1.sh", "a/in/2.sh", "b/in/3.sh", "b/in/4.sh":
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    assert len(programs_of("sh {each}", "*/**/**/**/*.sh")) == 4
    (folder / "b/5.sh").touch()
    with pytest.raises(InputError, match="up to 4"):
        programs_of("sh {each}", "*/**/**/**/*.sh")


def test_each_refuses_what_it_cannot_run(folder):
    (folder / "a; b.py").touch()
    for command, each, message in [
        ("sh {each}", "*.c", "no file matches"),
        ("sh {n}", "*.py", "needs a command with {each}"),
        ("sh -c 'python {each}'", "*.py", "would be read as code"),
    ]:
        with pytest.raises(InputError, match=message):
            programs_of(command, each)
    for number in range(999):
        (folder / f"{number}.py").touch()
    assert len(programs_of("sh {each}", "*.py")) == 1_000
    (folder / "one more.py").touch()
    with pytest.raises(InputError, match="up to 1,000"):
        programs_of("sh {each}", "*.py")
