"""How to build and run a submission, with a small adapter for each language."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nqsolve.comparisons.crosscheck.programs.submissions import Submission, named_in
from nqsolve.decoding import decoded

Sources = Mapping[str, str]  # the text of a submission's files in one language

_COMMENT = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.S
)
_PYTHON_COMMENT = re.compile(r"#[^\n]*|(\"{3}|'{3}).*?\1", re.DOTALL)
_METHODS = ("solveNQueens", "totalNQueens", "nQueen")  # LeetCode's two, and GeeksforGeeks'
_C_MAIN = r"\bmain\s*\("
_JAVA_MAIN = r"\bvoid\s+main\s*\("


@dataclass(frozen=True)
class Recipe:
    """Commands for the submission's folder."""

    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    files: Sources = field(default_factory=dict)  # to be written there first
    calls: str | None = None  # the method that a driver calls, with n as the driver's argument
    any_status: bool = False  # the exit status means nothing


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]
    main: str  # a pattern for the place where a program starts
    recipes: Callable[[str, Sources], Iterator[Recipe]]


@dataclass(frozen=True)
class Project:
    language: Language
    entry: str  # the file to start from
    sources: Sources

    @property
    def code(self) -> str:
        """Its files, the entry first, without comments."""
        text = "\n".join({self.entry: self.sources[self.entry], **self.sources}.values())
        return _PYTHON_COMMENT.sub("", text) if self.language.name == "Python" else _code(text)

    def recipes(self) -> Iterator[Recipe]:
        return self.language.recipes(self.entry, self.sources)


def project_of(submission: Submission) -> Project | None:
    """Of several files, the program is one that has a start, and is no test and no module."""
    texts = {
        file: decoded(data)
        for file, data in submission.files.items()
        if _language(file) or file.endswith((".h", ".hpp"))
    }
    entries = {file: language for file in submission.own if (language := _language(file))}

    def rank(file: str) -> tuple[object, ...]:
        stem, code = PurePosixPath(file).stem.lower(), _code(texts[file])
        others = (submission.files[other] for other in entries if other != file)
        return (
            bool(re.search(r"^test|tests?$|^setup$|^__init__$", stem)),
            not re.search(entries[file].main, code),
            stem != "main" and any(named_in(data, [file]) for data in others),
            not re.search("main|queen", stem),
            file.count("/"),
            file,
        )

    if not entries:
        return None
    entry = min(entries, key=rank)
    language = entries[entry]
    sources = {f: text for f, text in texts.items() if _language(f) in (language, None)}
    if language.name == "C" and re.search(r"#\s*include\s*<(iostream|bits/)", sources[entry]):
        language = _CPP
    return Project(language, entry, sources)


def _language(file: str) -> Language | None:
    suffix = PurePosixPath(file).suffix.lower()
    return next((language for language in LANGUAGES if suffix in language.suffixes), None)


def _code(text: str) -> str:
    """Without comments, where they are written as in C."""
    return _COMMENT.sub(lambda match: match[1] or " ", text)


def _method(code: str, definition: str) -> str | None:
    return next((name for name in _METHODS if re.search(definition.format(name), code)), None)


def _solution_method(code: str) -> str | None:
    return (
        _method(code, r"\b{}\s*\(") if re.search(r"\b(class|struct)\s+Solution\b", code) else None
    )


def _path(file: str) -> str:
    return f"./{file}" if file.startswith(("-", "@")) else file


# Each driver prints what the method returns as JSON, and sends its own printing to stderr.
_PYTHON_DRIVER = """\
import contextlib, importlib, json, os, runpy, sys
file, method, n = sys.argv[1:]
sys.path.insert(0, os.path.dirname(file))
names = {}
for name in "string re collections heapq bisect copy math random itertools functools operator \
sys typing".split():
    module = importlib.import_module(name)
    names |= {k: v for k, v in vars(module).items() if k[0] != "_" and not hasattr(__builtins__, k)}
    names[name] = module
with contextlib.redirect_stdout(sys.stderr):
    result = getattr(runpy.run_path(file, names)["Solution"](), method)(int(n))
if result is None or isinstance(result, bool):
    sys.exit(f"{method} returned {result}")
print(json.dumps(result, default=list))
"""


def _python(entry: str, sources: Sources) -> Iterator[Recipe]:
    if method := _solution_method(sources[entry]):
        run = sys.executable, "call-solution.py", _path(entry), method
        yield Recipe(run, files={"call-solution.py": _PYTHON_DRIVER}, calls=method)
    yield Recipe((sys.executable, _path(entry)))


_JAVASCRIPT_DRIVER = """\
const [file, method, n] = process.argv.slice(2);
const source = require("fs").readFileSync(file, "utf8").replace(/^export (default )?/gm, "");
const print = console.log;
console.log = console.error;
const result = new Function("require", "module", "exports", `${source}\\n;return ${method}`)(
    require, {}, {})(Number(n));
if (!Array.isArray(result) && typeof result != "number") throw Error(`${method} gave ${result}`);
print(JSON.stringify(result));
"""


def _javascript(entry: str, sources: Sources) -> Iterator[Recipe]:
    if method := _method(_code(sources[entry]), r"\b(function|var|let|const)\s+{}\b"):
        run = "node", "call-solution.cjs", _path(entry), method
        yield Recipe(run, files={"call-solution.cjs": _JAVASCRIPT_DRIVER}, calls=method)
    yield Recipe(("node", _path(entry)))


_CONIO = "#include <stdio.h>\n#define getch() 13\n#define _getch() 13\n#define clrscr() ((void)0)\n"
_CPP_HEADERS = """algorithm array bitset climits cmath cstdio cstdlib cstring deque functional
    iostream list map numeric queue set stack string unordered_map unordered_set vector unistd.h"""
_CPP_DRIVER = """\
using namespace std;
#define main own_main
#include ENTRY
#undef main
static string as_json(long long number) { return to_string(number); }
static string as_json(const string& row) { return '"' + row + '"'; }
template <class T> static string as_json(const vector<T>& items) {
    string text;
    for (const T& item : items) text += (text.empty() ? "" : ",") + as_json(item);
    return "[" + text + "]";
}
int main(int, char** words) {
    FILE* out = fdopen(dup(1), "w");
    dup2(2, 1);
    fprintf(out, "%s\\n", as_json((new Solution())->METHOD(atoi(words[1]))).c_str());
}
"""


def _compiled(compiler: str, language: str) -> Callable[[str, Sources], Iterator[Recipe]]:
    def recipes(entry: str, sources: Sources) -> Iterator[Recipe]:
        code = {file: _code(text) for file, text in sources.items()}
        files = {"turbo/conio.h": _CONIO, **sources}
        files[entry] = re.sub(r"\bvoid(\s+main\s*\()", r"int\1", sources[entry])
        included = " ".join(re.findall(r"#\s*include(.*)", "\n".join(code.values())))
        parts = [
            _path(file)
            for file in sources
            if file != entry and _language(file) and not re.search(_C_MAIN, code[file])
            if PurePosixPath(file).name not in included
        ]
        headers = {f"-I./{PurePosixPath(file).parent}" for file in files if not _language(file)}
        # Unoptimised, as learners test them: a missing `return` is then harmless.
        standard = "-std=gnu17" if language == "c" else "-std=gnu++2a"
        command = compiler, "-w", "-fpermissive", standard, *sorted(headers), "-x", language
        rest = *parts, "-o", "a.out", "-lm", "-pthread"
        if re.search(r"(?m)(^|;)\s*(getch|clrscr)\(\)", code[entry]) and "conio" not in included:
            is_own = re.search(r"curses|(int|char|void)\s+(getch|clrscr)\b", code[entry])
            files[entry] = ("" if is_own else "#include <conio.h>\n#line 1\n") + files[entry]
        method = _solution_method(code[entry]) if language == "c++" else None
        if method:
            driver = "".join(f"#include <{header}>\n" for header in _CPP_HEADERS.split())
            driver += _CPP_DRIVER.replace("METHOD", method).replace("ENTRY", f'"{entry}"')
            build = *command, "call-solution.cpp", *rest
            yield Recipe(("./a.out",), build, files | {"call-solution.cpp": driver}, method)
        if not method or re.search(_C_MAIN, code[entry]):
            yield Recipe(("./a.out",), (*command, _path(entry), *rest), files, any_status=True)

    return recipes


_JAVA_IMPORTS = "import java.util.*; import java.util.function.*; import java.util.stream.*; "
_JAVA_DRIVER = """\
class CallSolution {
    public static void main(String[] words) throws Throwable {
        java.io.PrintStream out = System.out;
        System.setOut(System.err);
        Object result = new Solution().METHOD(Integer.parseInt(words[0]));
        if (result == null || result instanceof Boolean) throw new Error("METHOD gave " + result);
        out.println(result.toString().replaceAll("[^\\\\[\\\\], 0-9]+", "\\"$0\\""));
    }
}
"""
_JAVA_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)
# The JVM would keep its statistics in /tmp, which is out of bounds.
_JVM = "-XX:-UsePerfData", "-XX:+UseSerialGC", "-Djava.io.tmpdir=.", "-Dfile.encoding=UTF-8"


def _java(entry: str, sources: Sources) -> Iterator[Recipe]:
    used = [entry]
    for file in used:  # an old attempt that lies beside it need not compile
        words = set(re.findall(r"\w+", sources[file]))
        used += (
            other
            for other in sources
            if other not in used and other.endswith(".java")
            if words & set(_java_classes(sources[other])) - set(_java_classes(sources[file]))
        )
    files = {}
    for file in used:  # a course site renames files, and javac holds them to their class's name
        public = _java_classes(sources[file], "public")
        files[f"java/{public[0] if public else PurePosixPath(file).stem}.java"] = sources[file]
    options = (f"-J{option}" for option in (*_JVM, "-XX:TieredStopAtLevel=1"))
    javac = "javac", *options, "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", "."
    java, code = ("java", *_JVM, "-Xss64m", "-cp", "."), _code(sources[entry])
    package = _JAVA_PACKAGE.search(code)
    prefix = f"{package[1]}." if package else ""
    if method := _solution_method(code):
        text, line = sources[entry], _JAVA_PACKAGE.search(sources[entry])
        at = line.end() if line and package else 0  # on an existing line, to keep their numbers
        driver = (package[0] if package else "") + _JAVA_DRIVER.replace("METHOD", method)
        called = files | {next(iter(files)): text[:at] + _JAVA_IMPORTS + text[at:]}
        called["java/CallSolution.java"] = driver
        yield Recipe((*java, f"{prefix}CallSolution"), (*javac, *called), called, method)
    main = re.search(_JAVA_MAIN, code)
    if main or not method:
        owner = (_java_classes(code[: main.start()] if main else code) or ["Main"])[-1]
        yield Recipe((*java, prefix + owner), (*javac, *files), files)


def _java_classes(text: str, modifier: str = "") -> list[str]:
    """Those at the top level."""
    depth, outside = 0, []
    for piece in re.split(r"([{}])", _COMMENT.sub(" ", text)):
        depth += (piece == "{") - (piece == "}")
        outside += [piece] if depth == 0 else []
    kind = r"\s*(?:(?:final|abstract)\s+)*\b(?:class|interface|enum|record)\s+(\w+)"
    return re.findall(modifier + kind, " ".join(outside))


_CPP = Language("C++", (".cpp", ".cc", ".cxx", ".c++"), ("g++",), _C_MAIN, _compiled("g++", "c++"))
LANGUAGES = (
    Language("Python", (".py",), (sys.executable,), r"__main__|input\(|argv|(?m:^print)", _python),
    Language("C", (".c",), ("gcc",), _C_MAIN, _compiled("gcc", "c")),
    _CPP,
    Language("Java", (".java",), ("javac", "java"), _JAVA_MAIN, _java),
    Language("JavaScript", (".js", ".mjs", ".cjs"), ("node",), r"console\.log", _javascript),
)
