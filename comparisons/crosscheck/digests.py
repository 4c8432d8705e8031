"""With a digest in its description, a solver whose file has changed cannot carry on a record."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nqsolve.solvers.choosing.registry import Choice
from nqsolve.wording import printable


def digest_note(path: Path) -> str:
    """Empty if the file cannot be read, which whoever runs it will report."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return f" (SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()[:12]})"
    return ""


def with_model_described(choice: Choice) -> Choice:
    """MiniZinc on the user's own model is described by that file."""
    model = dict(choice.options).get("model")
    if choice.info.program != "minizinc" or model is None:
        return choice
    text = f"MiniZinc, on the model in {printable(model)}{digest_note(Path(model).expanduser())}."
    return replace(choice, info=replace(choice.info, model=text))
