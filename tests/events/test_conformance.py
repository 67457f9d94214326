import json

import pytest

from tests.support.logs import CONFORMANCE, as_far_as, audit_file


def test_the_cases_are_there():
    assert len(CONFORMANCE) == 149


@pytest.mark.parametrize("log", CONFORMANCE, ids=lambda path: path.stem)
def test_the_report_is_as_expected(log):
    expected = json.loads(log.with_suffix(".expected.json").read_bytes())

    report = as_far_as(expected, audit_file(log.read_bytes()))

    # As text, so that 30 is not 30.0.
    assert json.dumps(report, indent=1) == json.dumps(expected, indent=1)
