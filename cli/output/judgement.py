"""A judgement on a terminal."""

import json
import os
import sys

from nqsolve.cli.output.console import as_flag
from nqsolve.cli.output.findings import print_findings, print_wrapped
from nqsolve.comparisons.judging.judgement import Judgement
from nqsolve.comparisons.judging.to_json import judgement_to_json


def print_judgement(judgement: Judgement, as_json: bool) -> None:
    try:
        if as_json:
            print(json.dumps(judgement_to_json(judgement, as_flag), indent=2))
        else:
            for line in judgement.opening(as_flag):
                print_wrapped(line, sys.stdout)
            print_findings(judgement.assignment.board, judgement.findings)
            for line in judgement.closing(as_flag):
                print_wrapped(line, sys.stdout)
        sys.stdout.flush()
    except BrokenPipeError:  # a reader that leaves early must not turn a rejection into status 0
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
