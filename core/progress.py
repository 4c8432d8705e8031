"""How long work tells its caller how far it has got."""


class Progress:
    """This one ignores it all. The command line's subclass draws a bar."""

    def start(self, total: float | None, noun: str = "") -> None:
        """A stage begins, of `total` steps if that is known. `noun` names them, in the plural."""

    def advance(self, steps: float = 1) -> None:
        """That many more steps are done."""

    def show(self, activity: str) -> None:
        """What is being done just now."""

    def note(self, sentence: str) -> None:
        """Something that the user should still see when the work is over."""


SILENT = Progress()


class FirstRun:
    """Says once that kernels are being compiled, wherever in the process that happens."""

    progress = SILENT

    def announce(self) -> None:
        progress, self.progress = self.progress, SILENT
        progress.note("Compiling for this CPU. It takes a few seconds, and only the first time.")


FIRST_RUN = FirstRun()
