"""A judgement on a terminal."""

import json
import sys

from nqsolve.cli.output.console import as_flag
from nqsolve.cli.output.findings import print_findings, print_wrapped
from nqsolve.cli.output.streams import printing_verdict
from nqsolve.comparisons.judging.judgement import Judgement, judgement_to_json


def print_judgement(judgement: Judgement, as_json: bool) -> None:
    with printing_verdict():
        if as_json:
            print(json.dumps(judgement_to_json(judgement, as_flag), indent=2))
        else:
            for line in judgement.opening(as_flag):
                print_wrapped(line, sys.stdout)
            print_findings(judgement.assignment.board, judgement.findings)
            for line in judgement.closing(as_flag):
                print_wrapped(line, sys.stdout)
