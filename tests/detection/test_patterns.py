"""Each pattern recovers a message planted among lines that hide nothing."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.options import PATTERN_NAMES
from tests.poems import ENDINGS, WORDS, among_noise, line, noise, poem, rank

MESSAGE = "remembermargaret"


def lines(initials, finals):
    rng = random.Random(0)
    return "\n".join(line(a, rng, b) for a, b in zip(initials, finals, strict=True))


def at_places(places):
    planted = []
    for place, letter, text in zip(
        places, MESSAGE, poem("tawbtsiowhtafmtw").split("\n"), strict=False
    ):
        at = [n for n, character in enumerate(text) if character.isalpha()][place]
        planted.append(text[:at] + letter + text[at + 1 :])
    return "\n".join(planted)


def opening_with(words):
    return "\n".join(
        f"{word.title()} {poem('a', n).lower()}" for n, word in enumerate(words.split())
    )


def sentence(letter, seed):
    return poem(letter + "tw", seed).replace("\n", " ").capitalize()


TURNS = [MESSAGE[n : n + 2][:: 1 if n % 4 == 0 else -1] for n in range(0, len(MESSAGE), 2)]
PLANTED = {
    "line": poem(MESSAGE),
    "paragraph": "\n\n".join(sentence(letter, n) for n, letter in enumerate(MESSAGE)),
    "stanza": "\n\n".join(poem(letter + "taw", n) for n, letter in enumerate(MESSAGE)),
    "sentence": " ".join(sentence(letter, n) for n, letter in enumerate(MESSAGE)),
    "word": " ".join(WORDS[letter] for letter in MESSAGE).capitalize() + ".",
    "telestich": lines("tawbtsiowhtafmtw", MESSAGE),
    "mesostich": at_places([6] * 16),
    "diagonal": at_places(range(16)),
    "alternate": poem("".join(letter + "ta"[n % 2] + "w" for n, letter in enumerate(MESSAGE))),
    "reversed": poem(MESSAGE[::-1]),
    "boustrophedon": lines(*zip(*TURNS, strict=True)),
    "double": lines(MESSAGE[:8], MESSAGE[8:]),
    "syllable": opening_with("repose member berlin margin garish ret"),
    "first-word": opening_with("meet me at the old house when you come home"),
    "abecedarian": poem("".join(letter + "t" for letter in WORDS)),
}
READINGS = {
    "first-word": "MEET ME AT THE OLD HOUSE WHEN YOU COME HOME",
    "abecedarian": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
}


@pytest.mark.parametrize("pattern", PATTERN_NAMES)
def test_a_planted_message_comes_first(pattern):
    found = rank(among_noise(PLANTED[pattern]), patterns=(pattern,), cues=False)[0]
    assert (found.pattern, found.reading) == (pattern, READINGS.get(pattern, "REMEMBER MARGARET"))
    assert found.expected_by_chance < 0.05
    cells = (found.quotation[line][at : at + length] for line, at, length in found.cells)
    assert "".join(cells).upper() == found.letters


def test_finals_are_read_upwards_too():
    found = rank(among_noise(lines("tawbtsiowhtafmtw", MESSAGE[::-1])), patterns=("reversed",))[0]
    assert (found.detail, found.reading) == ("finals", "REMEMBER MARGARET")


def test_the_first_letters_of_chapters_are_read():
    chapters = (
        f"CHAPTER {n}\n\n{sentence(letter, n)}\n\n{sentence('t', n)}\n\n{sentence('w', n)}"
        for n, letter in enumerate(MESSAGE, 1)
    )
    assert rank("\n\n\n".join(chapters))[0].reading == "REMEMBER MARGARET"


def test_a_letter_may_be_held_for_several_stanzas():
    stanzas = (poem(letter + "tw", n) for n, letter in enumerate("gggaaarrrdddeeennn"))
    assert rank(among_noise("\n\n".join(stanzas)), patterns=("stanza",))[0].reading == "GARDEN"


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from([*WORDS.values(), *ENDINGS, "\n", "\n\n", ". ", "Ж", "é", "𝔄", "1", "[…]"])
    )
)
def test_no_text_upsets_any_pattern(words):
    for found in rank("A " + " ".join(words), patterns=PATTERN_NAMES):
        assert found.reading
        assert found.expected_by_chance > 0
        assert all(at + length <= len(found.quotation[line]) for line, at, length in found.cells)


@pytest.mark.parametrize("pattern", ["first-word", "syllable"])
def test_rare_first_words_alone_are_no_message(pattern):
    rare = "thickest howling turbid roaring b d q hangman noosing plunderer ladders bannisters"
    found = rank(f"{among_noise(opening_with(rare))}\n\n{noise(8000)}", patterns=(pattern,))
    assert all(acrostic.expected_by_chance > 0.01 for acrostic in found)


def test_an_alphabet_whose_first_line_is_lost_begins_with_its_second():
    found = rank(among_noise(poem("tbcdefghijkl")), patterns=("abecedarian",))
    assert found[0].letters.endswith("BCDEFGHIJKL")


def test_an_alphabet_is_reported_once_at_its_own_step():
    text = among_noise(poem("".join(letter * 8 for letter in WORDS)))
    found = [a for a in rank(text, patterns=("abecedarian",)) if a.score > 10]
    assert [(a.letters, a.detail) for a in found] == [(READINGS["abecedarian"], "every 8th line")]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("abecedarian", poem("lm" * 20)),
        ("diagonal", "\n".join(f"Remember Margaret {word}," for word in WORDS.values())),
        ("word", f"The letter said: {' '.join(MESSAGE)}."),
        ("double", lines(MESSAGE, "dstdsyerdtsndets")),
    ],
    ids=["two speakers", "lines that begin alike", "spaced letters", "initials alone"],
)
def test_what_only_looks_like_the_pattern_is_not_found(pattern, text):
    found = rank(among_noise(text), patterns=(pattern,), cues=False)
    assert all(acrostic.score < 4 for acrostic in found)


@pytest.mark.parametrize(
    "ending",
    [" said Mr. Brown.", ", e.g. at 3.30 today.", " by J. R. Smith.", " ... and on.", " as I."],
)
def test_not_every_stop_ends_a_sentence(ending):
    sentences = (sentence(a, n)[:-1] + (ending, ".")[n % 2] for n, a in enumerate(MESSAGE))
    assert rank(" ".join(sentences), patterns=("sentence",))[0].letters == MESSAGE.upper()


def test_sentences_need_no_capitals_in_an_edition_that_has_none():
    found = rank(PLANTED["sentence"].lower(), patterns=("sentence",))
    assert found[0].letters == MESSAGE.upper()


@pytest.mark.parametrize(
    ("language", "letters", "rest"),
    [("grc", "αφροδιτη", "νδρα λέγε μοι; "), ("zh", "中华人民共和国", "前明月光，")],
)
def test_a_language_has_its_own_stops(language, letters, rest):
    found = rank("".join(letter + rest for letter in letters), language, patterns=("sentence",))
    assert found[0].letters == letters.upper()


@pytest.mark.parametrize(("old", "new"), [(" mist ", "--mist--"), ("bright", "bri-\nght")])
def test_a_dash_parts_words_and_the_printers_hyphen_does_not(old, new):
    assert rank(PLANTED["word"].replace(old, new), patterns=("word",))[0].letters == MESSAGE.upper()


def test_a_first_word_keeps_its_elision():
    words = "i’ll meet you at the old house when you're home"
    assert rank(opening_with(words), patterns=("first-word",))[0].reading == words.upper()


def test_a_syllable_is_neither_a_message_nor_its_own_echo():
    found = rank(opening_with("round there piston"), patterns=("syllable",))
    assert found
    assert all(len(a.quotation) > 1 and "cues" not in a.evidence for a in found)


def test_a_chorus_between_the_stanzas_is_passed_over():
    chorus = "\n\nSing hey, the merry morning,\nAnd ho, the winter's gone.\n\n"
    found = rank(PLANTED["stanza"].replace("\n\n", chorus) + chorus, patterns=("stanza",))
    assert found[0].letters == MESSAGE.upper()


@pytest.mark.parametrize(
    ("pattern", "edit"),
    [("line", "]{}"), ("telestich", "{}["), ("telestich", "{}[…]")],
)
def test_the_broken_edge_of_a_papyrus_is_not_read(pattern, edit):
    broken = "\n".join(edit.format(text[:-1]) for text in PLANTED[pattern].split("\n"))
    assert all(
        a.score < 0 for a in rank(among_noise(broken), patterns=(pattern,)) if len(a.cells) > 9
    )


@pytest.mark.parametrize(
    ("language", "alphabet"),
    [("ar", "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"), ("uk", "абвгґдеєжзиіклмнопрстуфхцчшщюя")],
)
def test_other_scripts_have_their_alphabets(language, alphabet):
    text = "\n".join(f"{letter}{alphabet[3:9]} {alphabet[5:12]}," for letter in alphabet)
    assert rank(text, language, patterns=("abecedarian",))[0].letters == alphabet.upper()
