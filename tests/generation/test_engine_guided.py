import os
import re
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModelForCausalLM

from acrostica.errors import Refusal
from generation import engines
from generation.brief import Brief, last_word
from generation.guided import engine
from generation.guided.llama import Llama
from generation.guided.model import AnyModel, can_branch
from generation.guided.plan import WORN, Plan, default_scheme
from generation.guided.products import Store, project
from generation.guided.rules import Draft
from generation.guided.tree import Tree
from generation.rhyme import rhymes, syllables
from generation.slurs import has_slur


def syllables_in(line):
    return sum(map(syllables, re.findall("[A-Za-z']+", line)))


def tiny(kind, **sizes):
    torch.manual_seed(0)
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **sizes)).eval()


SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture
def untrained(monkeypatch):
    """With random weights, only the rules can make the poem right. They are quick, too."""
    guided = engines.load("guided", "")
    model = tiny("llama", vocab_size=len(guided.tokenizer), intermediate_size=16, **SMALL)
    guided.primed  # noqa: B018 (so that it is put back afterwards)
    monkeypatch.setattr(guided, "model", AnyModel(model))
    monkeypatch.delattr(guided, "primed")


@pytest.mark.slow
def test_the_real_model_spells_and_rhymes(write):
    lines = write("quiz", candidates=4, rhyme="AA")
    ends = list(map(last_word, lines))
    assert [line[0] for line in lines] == list("QUIZ")
    assert rhymes(ends[0], ends[1]) and rhymes(ends[2], ends[3])
    assert lines[-1][-1] in ".!"


def test_a_long_poem_outlasts_the_context(write, untrained, monkeypatch):
    monkeypatch.setattr(engine, "MOST_CONTEXT", 130)
    lines = write("xxzzqqjjxx", candidates=2, rhyme="ABBA", lengths=[6, 4])
    assert "".join(line[0] for line in lines) == "XXZZQQJJXX"
    assert list(map(syllables_in, lines)) == [6, 4] * 5
    assert len(set(lines)) == 10
    ends = list(map(last_word, lines))
    assert all(rhymes(ends[a], ends[b]) for a, b in [(0, 3), (1, 2), (4, 7), (5, 6)])


def test_a_double_acrostic_has_both_words(write, untrained):
    lines = write("iraq", ending="jqvz", candidates=2)
    assert [(line[0], last_word(line)[-1]) for line in lines] == list(
        zip("IRAQ", "jqvz", strict=True)
    )


def test_a_seed_repeats_a_poem(write, untrained):
    assert write("go", seed=5) == write("go", seed=5) != write("go", seed=6)


def test_a_new_line_rhymes_with_a_later_kept_one(write, untrained):
    first, second = write("go", keep=["", "Over the hills we ride,"], rhyme="AA")
    assert second == "Over the hills we ride," and rhymes(last_word(first), "ride")


def test_a_missing_rhyme_is_noted(untrained):
    _, second = engines.write(Brief("go", seed=1, keep=["Give me an orange"]))
    assert second.text[0] == "O" and "no rhyme" in second.note


def test_no_word_of_the_lexicon_is_a_slur():
    assert not any(map(has_slur, engines.load("guided", "").lexicon.texts))


@settings(max_examples=25)
@given(st.sampled_from("aqxz"), st.sampled_from("ejy"), st.integers(4, 9), st.randoms())
def test_any_walk_through_the_rules_ends_in_a_right_line(first, last, length, random):
    guided = engines.load("guided", "")
    brief = Brief(first, ending=last, lengths=[length])
    related, seed = np.zeros(len(guided.tokenizer)), np.random.default_rng(0)
    rules = next(Plan(guided.lexicon, guided.tokenizer, brief, related, seed).rules([""], 0))
    draft, tokens = Draft(), []
    while not (ended := rules.finish(draft)):
        costs = np.minimum(rules.choices(draft, True), rules.choices(draft, False))
        tokens.append(random.choice(np.flatnonzero(np.isfinite(costs)).tolist()))
        draft = rules.advance(draft, tokens[-1])
    line = ended[0]
    assert guided.tokenizer.decode(tokens) == line
    assert (line[0].lower(), line[-1], syllables_in(line)) == (first, last, length)


@pytest.mark.parametrize("kind", ["llama", "gpt2", "eight bits"])
@torch.inference_mode()
def test_branches_score_as_separate_sequences_do(kind):
    if kind == "eight bits":
        sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
        heads = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 64}
        model = tiny("llama", vocab_size=50, initializer_range=0.1, **sizes, **heads)
        config = model.config.to_dict() | model.config.rope_parameters
        tree, tolerance = Tree(Llama(config, model.state_dict())), 0.15
    else:
        model = tiny(kind, vocab_size=50, bos_token_id=1, eos_token_id=2, **SMALL)
        tree, tolerance = Tree(AnyModel(model)), 1e-5
    tree.extend([1, 2, 3])
    _, paths = tree.branch([4, 5], [(), ()])
    scores, paths = tree.branch([6, 7, 8], [paths[1], paths[0], paths[1]])
    tree.prune(paths[2])
    found = [*scores, *tree.extend([9])]
    for tail, row in zip([[5, 6], [4, 7], [5, 8], [5, 8, 9]], found, strict=True):
        alone = model(torch.tensor([[1, 2, 3, *tail]])).logits[0, -1].log_softmax(0)
        assert torch.allclose(row, alone, atol=tolerance)


@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(5, 64, 1), (10, 192, 70)])
def test_a_product_in_eight_bits_is_near_the_true_one(rows, inputs, outputs):
    random = np.random.default_rng(0)
    left, weight = (random.standard_normal((n, inputs), np.float32) for n in (rows, outputs))
    left[0] = 0
    found = project(left, Store(weight.size).quantised(weight))[:, :outputs]
    assert np.allclose(found, left @ weight.T, atol=0.04 * inputs**0.5)


@pytest.mark.slow
def test_products_are_right_on_a_plain_processor(tmp_path):
    """There, other instructions make the sums."""
    check = f"{test_a_product_in_eight_bits_is_near_the_true_one.__name__}(10, 192, 70)"
    code = f"import runpy; exec({check!r}, runpy.run_path({__file__!r}))"
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], env=os.environ | plain, check=True)


def test_a_stock_rhyme_is_open_to_few_poems():
    guided = engines.load("guided", "")
    related, light = np.zeros(len(guided.tokenizer)), guided.lexicon.numbers["light"]
    plans = (
        Plan(guided.lexicon, guided.tokenizer, Brief("a"), related, np.random.default_rng(seed))
        for seed in range(60)
    )
    assert 2 < sum(next(plan.rules([""], 0)).ending_costs[light] < WORN for plan in plans) < 18


def test_a_model_that_cannot_branch_is_found_out():
    assert not can_branch(AnyModel(tiny("bloom", vocab_size=50, **SMALL)), [1, 2, 3])


def test_a_folder_without_a_model_is_refused(write, tmp_path):
    with pytest.raises(Refusal, match="Cannot load the model"):
        write("go", model=str(tmp_path))


def test_given_last_letters_ask_for_no_rhyme():
    brief = Brief("quiz", ending="jazz")
    assert brief.rhyme_groups(default_scheme(brief)) == [[], [], [], []]


def test_a_line_ends_where_words_of_the_subject_can_answer_it():
    guided = engines.load("guided", "")
    lexicon = guided.lexicon

    def cost_of_ending_on_float(subject):
        related = np.full(len(guided.tokenizer), -30.0)
        related[lexicon.tokens[lexicon.rows_of(subject), 0]] = -2
        plan = Plan(lexicon, guided.tokenizer, Brief("go"), related, np.random.default_rng(0))
        return next(plan.rules(["", ""], 0)).ending_costs[lexicon.numbers["float"]]

    assert cost_of_ending_on_float(["boat"]) < cost_of_ending_on_float(["cow"])
