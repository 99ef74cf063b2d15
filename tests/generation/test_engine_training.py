"""Each engine learns from a few steps on a toy corpus, through the command."""

import json
import re
from random import Random

import pytest
import torch

from acrostica import cli
from generation import storage, training
from generation.commands.train import PAUSED
from generation.poet import training as poet
from generation.poet.network import Size
from generation.poet.stanzas import stanzas_of
from generation.poet.vectors import word_vectors
from generation.steerable import training as steerable
from generation.verse import Poem

SUBJECTS = {
    "sea": "waves sails ships tides gulls shores foam salt oars whales storms masts".split(),  # noqa: SIM905
    "farm": "barns cows fields ploughs hens lambs corn hay pigs gates oats mills".split(),  # noqa: SIM905
}
VERBS = ["greet", "fear", "love", "keep", "seek", "find", "know", "leave", "watch", "call"]
ENDS = [["day", "way", "may", "play"], ["night", "light", "sight", "bright"]]


@pytest.fixture
def verse(tmp_path):
    random, path = Random(0), tmp_path / "verse.jsonl"
    with path.open("w") as file:
        for number in range(150):
            topic, nouns = random.choice(list(SUBJECTS.items()))
            lines = [
                f"{random.choice(nouns)} {random.choice(VERBS)} the {random.choice(ENDS[n % 2])}"
                for n in range(4)
            ]
            print(json.dumps({"lines": lines, "topics": [topic] * (number % 2)}), file=file)
    return path


@pytest.fixture
def glove(tmp_path):
    random, path = Random(0), tmp_path / "glove.txt"
    with path.open("w") as file:
        for sign, (topic, nouns) in zip((1, -1), SUBJECTS.items(), strict=True):
            for word in [topic, *nouns]:
                print(word, 3 * sign, *(random.gauss(0, 1) for _ in range(7)), file=file)
    return path


@pytest.fixture
def losses(monkeypatch):
    """Shrinks the models, and collects the loss at each step of each stage."""
    sizes = poet.Sizes(100, 1, Size(16, 32, 1, 0.0), 8, (8, 8, 24))
    monkeypatch.setattr(poet, "SMALL", sizes)
    monkeypatch.setattr(steerable, "SMALL", steerable.Size(32, 2, 32, 1, 1, 0.1))
    found, run = {}, training.Run
    monkeypatch.setattr(training, "Run", lambda *arguments: run(*arguments, losses=found))
    return found


def train(*arguments):
    return cli.run(["train-generator", *map(str, arguments)])


def fell(losses, to):
    return sum(losses[-5:]) < to * sum(losses[:5])


def test_steerable_learns(verse, losses, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Poem, "held_out", property(lambda poem: poem.lines[0] < "m"))
    assert train("steerable", verse, "--steps", 60, "--output", tmp_path / "own") == 0
    assert fell(losses["transformer"], 0.6)
    reports = re.findall(r"transformer, step \d+: held-out loss ([\d.]+)", capsys.readouterr().err)
    assert len(reports) == 10 and float(reports[-1]) < float(reports[0])


def test_every_part_of_the_poet_learns_and_it_writes(verse, glove, losses, tmp_path, write):
    (prose := tmp_path / "prose.txt").write_text("The cows greet the day, and hens the night. " * 9)
    own = tmp_path / "own"
    assert (
        train("poet", verse, "--glove", glove, "--prose", prose, "--steps", 60, "--output", own)
        == 0
    )
    assert set(losses) == {"topics", "prose", "verse", "rhymer"}
    assert all(fell(stage, 0.9) for stage in losses.values())
    assert storage.load(own, "poet")[1]["vectors"] == "glove.txt"
    assert [line[0] for line in write("cows", engine="poet", model=str(own))] == list("COWS")


def test_pausing_changes_nothing(verse, losses, tmp_path):
    whole, pieces = tmp_path / "whole", tmp_path / "pieces"
    assert train("steerable", verse, "--steps", 6, "--output", whole) == 0
    for _ in range(2):
        assert train("steerable", verse, "--steps", 6, "--output", pieces, "--minutes", 0) == PAUSED
    assert len(losses["transformer"]) == 2 and not pieces.exists()
    assert train("steerable", verse, "--steps", 6, "--output", pieces) == 0
    expected, found = (storage.load(path, "steerable")[0] for path in (whole, pieces))
    assert all(torch.equal(expected[name], found[name]) for name in expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A plain poem", "not JSON Lines"),
        ('{"lines": "one"}', "not JSON Lines"),
        ("", "Too little verse"),
    ],
)
def test_bad_verse_is_refused(content, cause, tmp_path, capsys):
    (path := tmp_path / "verse.jsonl").write_text(content)
    assert train("steerable", path, "--output", tmp_path / "own") == 1
    assert cause in capsys.readouterr().err


def test_long_stanzas_are_cut_at_full_stops():
    lines = [f"line of verse{'.' if number in (2, 5, 7) else ','}" for number in range(1, 11)]
    poem = Poem([*lines, "", *lines[:3], "", *lines[:4]], [])
    assert [len(stanza.lines) for stanza in stanzas_of([poem])] == [5, 7, 4]


def test_without_glove_related_words_still_lie_close():
    sea, ocean, cow, *_ = word_vectors(["sea", "ocean", "cow", *VERBS], None)
    assert sea @ ocean > sea @ cow + 0.3


def test_the_sampled_loss_estimates_the_full_one():
    torch.manual_seed(0)
    frequencies = (1 / torch.arange(1.0, 2001)).div(8.18)
    logits = frequencies.log() + torch.randn(200, 2000) / 2
    targets = torch.multinomial(frequencies, 200, replacement=True)
    sampled = training.sampled_loss(lambda some: logits[:, some], targets, frequencies)
    assert abs(sampled - torch.nn.functional.cross_entropy(logits, targets)) < 0.1
