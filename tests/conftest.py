import os
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from nqsolve.cli.app import run
from nqsolve.solvers.choosing.catalog import BUILT_IN

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Skip a test whose `name` or `backend` parameter is an optional backend that is missing."""
    missing = {info.name: info.unavailable() for info in BUILT_IN if info.extra or info.program}
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        backend = str(parameters.get("backend", parameters.get("name"))).partition(":")[0]
        if reason := missing.get(backend):
            item.add_marker(pytest.mark.skip(reason))


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Runs a command line in this process: cli("count", 8).out == "92\\n"."""

    def invoke(*arguments):
        capfd.readouterr()
        status = run([str(argument) for argument in arguments])
        return Result(status, *capfd.readouterr())

    return invoke


@pytest.fixture
def corpus():
    """The folder of public instances and verdicts."""
    if not os.environ.get("NQSOLVE_CORPUS"):
        pytest.skip("NQSOLVE_CORPUS is not set")
    return Path(os.environ["NQSOLVE_CORPUS"])


def pytest_addoption(parser):
    parser.addoption(
        "--allowed-skips",
        metavar="REGEX",
        help="Fail any test that is skipped for a reason that does not match this.",
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return failing_unexpected_skips((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return failing_unexpected_skips((yield), collector.config)


def failing_unexpected_skips(report, config):
    allowed = config.getoption("--allowed-skips")
    if allowed and report.skipped and not re.search(allowed, reason := report.longrepr[-1]):
        report.outcome, report.longrepr = "failed", f"unexpected skip: {reason}"
    return report
