import pytest

from tests.teams import make_team, ranked_corpus, start


@pytest.fixture
def crew(make_user):
    return make_team(make_user)


@pytest.fixture
def corpus(crew):
    return ranked_corpus(crew.curator)


@pytest.fixture
def campaign(crew, corpus):
    return start(crew, corpus)


@pytest.fixture
def items(campaign):
    """Best first."""
    return list(campaign.items.order_by("rank"))
