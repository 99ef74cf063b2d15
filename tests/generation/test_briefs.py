import pytest

from acrostica.errors import Refusal
from generation.brief import Brief, marked, numbers, parse_cells
from generation.slurs import has_slur


@pytest.mark.parametrize(
    ("message", "letters"),
    [
        ("Zoë", "zoe"),
        ("Zoe\u0308", "zoe"),
        (" I ♥ Æsop! ", "iaesop"),
        ("ＡＢ", "ab"),
        ("Straße", "strasse"),
    ],
)
def test_a_message_is_its_letters_however_it_is_typed(message, letters):
    assert Brief(message).hidden() == [{0: letter} for letter in letters]


def test_patterns_place_the_message():
    assert Brief("go", pattern="telestich").hidden() == [{-1: "g"}, {-1: "o"}]
    assert Brief("go", ending="up").hidden() == [{0: "g", -1: "u"}, {0: "o", -1: "p"}]
    assert Brief("be well", pattern="diagonal").hidden() == [{0: "be"}, {1: "well"}]
    grid = Brief("我爱你", cells=[[3, 1], [1, 4], [1, 2]])
    assert grid.hidden() == [{1: "我", 3: "爱"}, {}, {0: "你"}]


def test_the_engine_is_guided_unless_only_steerable_will_do():
    briefs = [Brief("sea"), Brief("春天"), Brief("sea", pattern="diagonal")]
    assert [brief.engine for brief in briefs] == ["guided", "steerable", "steerable"]


def test_a_scheme_repeats_with_new_rhymes():
    assert Brief("summers", rhyme="ab ab").rhyme_groups("AA") == [[2], [3], [0], [1], [6], [], [4]]
    assert Brief("sea").rhyme_groups("AA") == [[1], [0], []]
    assert Brief("sea", rhyme="None").rhyme_groups("AA") == [[], [], []]


@pytest.mark.parametrize(
    ("brief", "cause"),
    [
        ({"message": "?!"}, "Give a word"),
        ({"message": "R2D2"}, "Cannot hide “2”"),
        ({"message": "мир"}, "Cannot hide “м”"),
        ({"message": "春天", "engine": "guided"}, "steerable can"),
        ({"message": "a" * 501}, "at most 500 lines"),
        ({"engine": "poet", "pattern": "telestich"}, "only these patterns: line"),
        ({"engine": "poet", "lengths": [8]}, "free verse"),
        ({"without": ["rhyme"]}, "Only the poet"),
        ({"ending": "to"}, "as long as the message"),
        ({"rhyme": "moon"}, "like AABB"),
        ({"lengths": [1]}, "from 2 to 20"),
        ({"seed": -1}, "seed"),
        ({"candidates": 0}, "candidates"),
        ({"pattern": "grid"}, "Choose 3 different cells"),
        ({"cells": [[1, 1], [1, 1], [2, 2]]}, "Choose 3 different cells"),
        ({"cells": [[0, 1], [1], [2, 2]]}, "counted from 1"),
        ({"keep": ["", "", "", "A line too far"]}, "beyond the end"),
        ({"keep": ["Over the sea"]}, "does not begin with S"),
        ({"message": "you whore", "engine": "steerable"}, "slur"),
    ],
)
def test_what_cannot_be_written_is_refused_with_its_cause(brief, cause):
    with pytest.raises(Refusal, match=cause):
        Brief(**{"message": "sea"} | brief)


def test_marks_skip_punctuation():
    assert marked("“Élan, at last!”", {0: "e", -1: "t"}).marks == [(1, 1), (13, 1)]


def test_numbers_are_read_as_people_list_them():
    assert numbers("5;6, 7 8") == numbers("５，6；7,8,") == [5, 6, 7, 8]
    assert parse_cells("1:3, 2:2") == [[1, 3], [2, 2]]
    with pytest.raises(Refusal, match="whole numbers"):
        numbers("8,six")


def test_slurs_are_found_as_whole_words():
    assert all(map(has_slur, ["The Squaw's song", "gipsies", "破胡虏"]))
    assert not any(map(has_slur, ["a hundred raccoons", "Japan at night", "胡琴"]))


@pytest.mark.parametrize("pattern", ["line", "diagonal"])
def test_the_detector_scores_a_chinese_poem(pattern):
    from generation.scoring import scores

    lines = [
        "天" * (at * (pattern == "diagonal")) + f"{sign}山水风云雨"[: 6 - at]
        for at, sign in enumerate("生日快乐")
    ]
    assert scores(Brief("生日快乐", pattern=pattern), lines)[pattern] > 0
