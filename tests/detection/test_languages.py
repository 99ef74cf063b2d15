import json

import pytest

from acrostica.cli import run
from detection.languages import shipped
from detection.languages.letters import fold
from tests.poems import noise, poem, rank


def verses(initials, rest):
    """Lines that differ, so that none is a refrain."""
    return "\n".join(f"{initial}{rest} {rest[: n % 9 + 1]}," for n, initial in enumerate(initials))


def test_eight_languages_are_shipped():
    assert set(shipped()) == {"en", "fr", "ru", "la", "grc", "de", "it", "es"}


@pytest.mark.parametrize(
    ("language", "initials", "rest", "reading"),
    [
        ("fr", "ÉGLANTJNE", "a nuit tombe sur la mer", "ÉGLANTINE"),
        ("la", "VJCTORJAM", "erba volant per auras", "VICTORIAM"),
        ("en", "ſUNſHINE", "ver the quiet water", "SUNSHINE"),
        ("ru", "НАДѢЖДѢ", "очь тиха над рѣкою", "НАДЕЖДЕ"),
        ("ru", "УЧИТЕЛНИЦА", "очь тиха над рекою", "УЧИТЕЛЬНИЦА"),
        ("grc", "ἈΦΡὈΔἸΤᾘ", "νδρα λέγε μοι ἡδύ", "ΑΦΡΟΔΙΤΗ"),
        ("nl", "LIEFDE", "e nacht valt over zee", "LIEFDE"),
    ],
)
def test_spelling_rules(language, initials, rest, reading):
    assert rank(verses(initials, rest), language, patterns=("line",))[0].reading == reading


def test_fold_gives_one_spelling():
    assert fold("Vᾳ-Jſ, Æ ѣь ς") == "uαisaeеσ"


def test_greek_in_latin_letters_is_an_option():
    text = verses("ANTHROPOISI", "erba volant per auras")
    plain, greek = (rank(text, "la", greek=greek)[0] for greek in (False, True))
    assert greek.reading == "ANTHROPOISI"
    assert greek.score > plain.score + 3


def test_a_scholars_own_words_are_expected():
    found = rank(f"{noise(40)}\n\n{poem('qwghlm')}", words=("Qwghlm",))[0]
    assert found.reading == "QWGHLM"


@pytest.mark.parametrize("source", ["--words", "texts"])
def test_one_command_trains_a_new_language(source, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ACROSTICA_HOME", str(tmp_path))
    monkeypatch.setenv("ACROSTICA_CACHE", str(tmp_path))
    (tmp_path / "poem.txt").write_text(poem("gwlad beirdd"))
    words = "gwlad;9\r\nbeirdd;4\r\nchantorion;2\r\nenwogion;1\r\nhen;20\r\nannwyl;3\r\n"
    if source == "texts":
        words = (
            "mae hen wlad fy nhadau yn annwyl i mi,\ngwlad beirdd a chantorion, enwogion o fri.\n"
        )
    (tmp_path / "words.txt").write_text(words, encoding="utf-16")
    scan = ["scan", str(tmp_path / "poem.txt"), "--language", "cy", "--format", "jsonl"]
    assert run(scan) == 1
    assert run(["train", "cy", *[source] * (source != "texts"), str(tmp_path / "words.txt")]) == 0
    capsys.readouterr()
    assert run(scan) == 0
    assert json.loads(capsys.readouterr().out.split("\n")[0])["reading"] == "GWLAD BEIRDD"
