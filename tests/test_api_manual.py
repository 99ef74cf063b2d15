import re
from pathlib import Path

from acrostica.accounts.tokens import create_token
from tests.site import furnish
from tests.teams import make_team


def test_the_notebook_in_the_manual_runs(live_server, transactional_db, make_user, monkeypatch):
    furnish(crew := make_team(make_user))
    monkeypatch.setenv("ACROSTICA_URL", live_server.url)
    monkeypatch.setenv("ACROSTICA_TOKEN", create_token(user=crew.curator, name="manual"))
    monkeypatch.setenv("no_proxy", "*")
    manual = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
    cells = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    exec(cells.replace("page_size=1000", "page_size=1"), made := {})
    assert made["candidates"].reading.tolist() == ["MARGARET", "ELIZABETH"]
    assert sorted(made["verdicts"].scholar) == ["second", "third"]
    assert made["findings"].letters.tolist() == ["MARGARET"]
