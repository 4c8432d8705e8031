"""Makes `python -m nqsolve` the same as `nqsolve`."""

from nqsolve.cli.app import main

if __name__ == "__main__":
    main()
