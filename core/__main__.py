"""Starts the `nqsolve` program, which is also `python -m nqsolve`."""

import sys


def main() -> None:
    try:
        from nqsolve.cli import app

        app.main()
    except KeyboardInterrupt:  # while the commands were still loading
        sys.exit(130)


if __name__ == "__main__":
    main()
