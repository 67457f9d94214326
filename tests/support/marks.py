"""Marks the inputs that only CI gives a test, so that `make test` stays short."""

import pytest


def again(*values):
    return pytest.param(*values, marks=pytest.mark.again)
