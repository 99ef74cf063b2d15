from importlib.util import find_spec

import pytest

# The engines' own tests import torch; those of briefs and pages do not.
collect_ignore_glob = [] if find_spec("torch") else ["test_engine_*.py"]


@pytest.fixture
def write():
    """`write(message, **brief)` is the text of the poem's lines."""
    from generation import engines
    from generation.brief import Brief

    if not engines.installed():
        pytest.skip("needs the generation extra")
    return lambda message, seed=1, **brief: [
        line.text for line in engines.write(Brief(message, seed=seed, **brief))
    ]
