"""Poet and steerable with the weights that ship."""

import json
from random import Random
from string import ascii_lowercase

import pytest
import torch

from acrostica import cli
from acrostica.errors import Refusal
from generation import engines, storage
from generation.brief import Brief, last_word
from generation.rhyme import chinese_rhyme, english_rhyme, rhymes
from generation.slurs import has_slur
from generation.steerable.engine import opening
from generation.steerable.network import Transformer
from generation.steerable.vocabulary import Controls


@pytest.mark.parametrize("engine", ["poet", "steerable"])
def test_every_letter_is_written_and_no_line_repeats(write, engine):
    message = ascii_lowercase + "xxzzqq"
    lines = write(message, engine=engine)
    assert "".join(line[0] for line in lines) == message.upper()
    assert len(set(lines)) == len(lines)


@pytest.mark.parametrize("engine", ["poet", "steerable"])
def test_a_seed_repeats_a_poem_and_kept_lines_stay(write, engine):
    first = write("star", engine=engine)
    assert first == write("star", engine=engine)
    again = write("star", engine=engine, seed=2, keep=["", first[1]])
    assert again[1] == first[1] and again != first


def test_steerable_ends_lines_with_letters_that_its_own_words_lack(write):
    lines = write("jqvzx", engine="steerable", pattern="telestich")
    assert "".join(line[-1] for line in lines) == "jqvzx"


@pytest.mark.slow
def test_the_rhymer_makes_the_difference(write):
    def rhymed(**brief):
        poems = [write("home", seed, engine="poet", **brief) for seed in range(8)]
        return sum(rhymes(last_word(p[n]), last_word(p[n + 2])) for p in poems for n in (0, 1))

    assert rhymed() >= 10 and rhymed(without=["rhyme"]) <= 4


@pytest.mark.parametrize("part", ["neighbours", "acrostic", "topic"])
def test_each_ablation_changes_the_poem(write, part):
    assert write("ocean", engine="poet", without=[part]) != write("ocean", engine="poet")


def test_the_poet_says_when_it_has_no_topic():
    assert "no vector" in next(engines.write(Brief("qwxz", "poet"))).note


def test_chinese_on_the_diagonal_with_one_rhyme(write):
    lines = write("甚麼都可以藏", pattern="diagonal", rhyme="eng")
    assert "".join(line[n] for n, line in enumerate(lines)) == "甚麼都可以藏"
    assert {chinese_rhyme(line[-1]) for line in lines} == {"eng"}


@pytest.mark.parametrize("seed", range(4))
def test_chinese_lines_take_any_length(write, seed):
    lengths = [2, 5, 8, 11, 14]
    assert list(map(len, write("春江花月夜", seed, lengths=lengths))) == lengths


def test_words_stand_in_the_cells_drawn_even_if_the_model_lacks_them():
    cells = [[1, 3], [2, 2], [2, 5], [3, 6]]
    lines = list(engines.write(Brief("be brave, dear Zbigniew", seed=1, cells=cells, lengths=[6])))
    marked = [line.text[start : start + size] for line in lines for start, size in line.marks]
    assert marked == [lines[n - 1].text.split()[p - 1] for n, p in cells]
    assert " ".join(marked).lower() == "be brave dear zbigniew"


def test_the_transformer_obeys_unaided():
    network, _ = Transformer.load(storage.SHIPPED / "steerable-en.safetensors")
    prompt = ["listen", "to", "the", "rain"], Controls(7, "EY N", {1: "wish", 4: "go"})
    lines = [line for line, _ in network.write([prompt] * 50, torch.Generator().manual_seed(0))]
    right = [(len(w), w[1], w[4], english_rhyme(w[-1])) == (7, "wish", "go", "EY N") for w in lines]
    assert sum(right) >= 48


def test_a_chinese_theme_finds_the_nearest_training_line():
    assert opening("明月", ["月落乌啼", "床前明月光", "明日黄花"], "zh", Random(0)) == list(
        "床前明月光"
    )


@pytest.mark.parametrize(
    ("brief", "cause"),
    [
        ({"message": "a" * 15, "pattern": "diagonal"}, "at most 14"),
        ({"message": "sea", "pattern": "diagonal", "lengths": [2]}, "Line 3 is too short"),
        ({"message": "sea", "rhyme": "orange"}, "has not learnt the rhyme"),
        ({"message": "be well", "keep": ["Not so"]}, "does not have “be”"),
        ({"message": "sea", "model": str(storage.SHIPPED / "poet.safetensors")}, "not a model"),
    ],
)
def test_steerable_refuses_what_it_cannot_do(write, brief, cause):
    with pytest.raises(Refusal, match=cause):
        write(engine="steerable", **brief)


@pytest.mark.parametrize("name", ["poet", "steerable-en", "steerable-zh"])
def test_shipped_weights_are_small_and_can_write_no_slur(name):
    path = storage.SHIPPED / f"{name}.safetensors"
    _, about = storage.load(path, name.partition("-")[0])
    assert path.stat().st_size < 25e6
    assert not any(map(has_slur, about["words"][: about.get("written")]))


def test_the_command_prints_json_with_the_seed_that_repeats_it(capsys, write):
    assert cli.run(["generate", "Zoë", "--engine", "poet", "--format", "json"]) == 0
    poem = json.loads(capsys.readouterr().out)
    assert poem["generated"] and poem["lines"] == write("Zoë", poem["seed"], engine="poet")
