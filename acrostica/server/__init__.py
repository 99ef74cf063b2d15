"""The processes of a running site: web, workers and the supervisor that keeps them alive."""

import sys


def switch_often() -> None:
    """Or a thread that computes keeps another user's waiting 5 ms after each of its queries."""
    sys.setswitchinterval(0.0002)
