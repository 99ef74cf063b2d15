"""Each kernel of the ranker against a plain twin, or against what it must preserve."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.ranker.decoys import Pool, shuffle
from detection.ranker.lexicon import load_lexicon
from detection.ranker.paper import repetitive
from detection.ranker.speller import ENDINGS, RUNNING, train_endings
from detection.ranker.strand import NO_OPENING, Edge, Source
from detection.ranker.surprise import COPYING, NEARBY, TRUST, surprise
from detection.ranker.trie import FOREIGN, build_trie

NO_VOWELS = np.zeros(1 << 16, bool)


def test_the_speller_and_its_table_of_triples_are_distributions():
    chances = np.exp(load_lexicon("en").speller / -8.0)
    assert chances[:RUNNING].reshape(-1, 32).sum(axis=1) == pytest.approx(1, abs=0.07)
    assert chances[RUNNING:ENDINGS].reshape(-1, 32)[:, 1:].sum(axis=1) == pytest.approx(1, abs=0.07)


@given(st.sets(st.text("\2\3\4\5\6", min_size=1, max_size=5), min_size=1), st.text("\1\2\3\4\5\6"))
def test_the_trie_holds_its_words_and_no_others(words, other):
    nodes, ends = build_trie(sorted(words), 7)

    def walk(word):
        node = 0
        for letter in map(ord, word):
            node = nodes[node]["base"] + letter
            if nodes[node]["letter"] != letter:
                return None
        return node

    assert [walk(word) for word in sorted(words)] == ends.tolist()
    assert (walk(other) is not None) == any(word.startswith(other) for word in words)


def twin_surprise(letters, frequencies):
    for at, letter in enumerate(letters):
        near = letters[max(at - NEARBY, 0) : at] + letters[at + 1 : at + NEARBY + 1]
        usual = (letters.count(letter) - 1 + TRUST * frequencies[letter]) / (
            len(letters) - 1 + TRUST
        )
        chance = usual = (near.count(letter) + TRUST * usual) / (len(near) + TRUST)
        for lag in (4, 3, 2, 1):
            same = [n >= lag and letters[n] == letters[n - lag] for n in range(at, at - 4, -1)]
            copying = COPYING[lag - 1][[*same[1:], False].index(False)]
            chance = copying * same[0] + (1 - copying) * chance
        yield -math.log(max(chance, 0.7 * usual))


@given(st.lists(st.sampled_from([0, 1, 2, 9, 151, 330]), max_size=3), st.integers(0, 99))
def test_surprise_is_that_of_each_work_alone(sizes, seed):
    frequencies = np.array([0.1, 0.2, 0.3, 0.4], np.float32)
    works = [np.random.default_rng(seed + size).integers(0, 4, size).tolist() for size in sizes]
    letters = np.array(sum(works, []), np.uint16)
    twin = [worth for work in works for worth in twin_surprise(work, frequencies)]
    assert surprise(letters, np.cumsum([0, *sizes]), frequencies) == pytest.approx(twin, abs=1e-4)


@given(st.lists(st.integers(0, 450), min_size=1, max_size=3), st.sampled_from([1.0, 4.0]))
def test_a_decoy_keeps_each_works_letters_in_places_of_their_kind(sizes, rounds):
    rng, bounds = np.random.default_rng(0), np.cumsum([0, *sizes])
    letters = rng.integers(FOREIGN, 28, bounds[-1]).astype(np.uint16)
    edges = rng.choice([Edge.RUN_ON, Edge.STANZA], bounds[-1]).astype(np.uint8)
    pool = Pool(letters, edges, edges * 0, np.zeros(bounds[-1], bool), NO_VOWELS)
    drawn, places, origins, parts = shuffle(pool, bounds, rounds, np.empty((0, 28)), 0)
    works = np.arange(len(sizes)).repeat(int(rounds))
    assert (drawn == letters[origins]).all()
    assert len(parts) == len(works) + 1
    lost = letters[places] == FOREIGN
    assert (lost == (letters[origins] == FOREIGN)).all()
    assert (edges[places] == edges[origins])[~lost].all()
    for low, high, work in zip(parts, parts[1:], works, strict=False):
        assert sorted(origins[low:high]) == list(range(bounds[work], bounds[work + 1]))
        assert sizes[work] < 20 or (origins[low:high] != places[low:high]).any()


def test_the_language_lends_letters_to_a_short_strand_and_in_place_of_a_sure_acrostic():
    def lent(size, withheld):
        zeros = np.zeros(size, np.uint8)
        pool = Pool(
            np.full(size, 2, np.uint16), zeros, zeros, np.arange(size) < withheld, NO_VOWELS
        )
        only_threes = np.array([[0, 0, 0, 1.0]])
        return np.mean(shuffle(pool, np.array([0, size]), 500.0, only_threes, 40).letters == 3)

    assert lent(4, 0) == pytest.approx(0.9, abs=0.03)
    assert lent(100, 0) == 0
    assert lent(100, 25) == 0.25


def test_a_decoy_of_last_letters_rhymes_where_the_text_does():
    ends = np.random.default_rng(0).permutation(np.arange(2, 52)).astype(np.uint16)
    letters = ends.reshape(-1, 2)[:, [0, 1, 1, 0]].ravel()
    finals = np.full(100, Source.FINAL, np.uint8)
    pool = Pool(letters, finals * 0, finals, np.zeros(100, bool), NO_VOWELS)
    decoy = shuffle(pool, np.array([0, 100]), 1.0, np.empty((0, 52)), 0).letters
    assert (decoy != letters).any()
    for back in (1, 2, 3):
        assert ((decoy[back:] == decoy[:-back]) == (letters[back:] == letters[:-back])).all()


def test_a_decoy_keeps_the_places_of_feminine_rhymes():
    letters = np.array([(2, 3 + n, 3 + n, 2) for n in range(25)], np.uint16).ravel()
    finals = np.full(100, Source.FINAL, np.uint8)
    pool = Pool(letters, finals * 0, finals, np.zeros(100, bool), NO_VOWELS)
    decoy = shuffle(pool, np.array([0, 100]), 1.0, np.empty((0, 52)), 0).letters
    assert (decoy != letters).any() and ((decoy == 2) == (letters == 2)).all()


def test_a_decoy_of_last_letters_has_vowels_where_the_text_does():
    letters, vowels = np.arange(2, 102, dtype=np.uint16), np.arange(102) % 2 == 0
    finals = np.full(100, Source.FINAL, np.uint8)
    pool = Pool(letters, finals * 0, finals, np.zeros(100, bool), vowels)
    decoy = shuffle(pool, np.array([0, 100]), 1.0, np.empty((0, 102)), 0).letters
    assert (decoy != letters).any() and (vowels[decoy] == vowels[letters]).all()


def test_a_decoy_of_diagonals_opens_each_with_an_initial():
    letters = np.arange(2, 102, dtype=np.uint16)
    edges = np.where(np.arange(100) % 10, NO_OPENING, 0).astype(np.uint8)
    pool = Pool(
        letters, edges, np.full(100, Source.LETTER, np.uint8), np.zeros(100, bool), NO_VOWELS
    )
    decoy = shuffle(pool, np.array([0, 100]), 1.0, np.empty((0, 102)), 0).letters
    assert sorted(decoy[::10]) == letters[::10].tolist() != decoy[::10].tolist()


def test_an_ending_is_cheap_if_listed_words_add_it_to_one_another():
    stems = [chr(first) + "\2\3\4" for first in range(2, 22)]
    costs = train_endings([*stems, *(stem + "\5" for stem in stems)]) / 8
    assert costs[4 * 32 + 5] < 0.2 < costs[3 * 32 + 5] + 0.2 < costs[4 * 32 + 6] - 4


def test_a_function_word_is_dearer_at_the_end_of_a_message():
    lexicon = load_lexicon("en")
    the, love = (lexicon.nodes[lexicon.node_of(lexicon.encode(word))] for word in ("the", "love"))
    assert the["inner"] < love["inner"] and the["last"] > love["last"]


def test_repetition_is_marked_within_a_work_only():
    letters = np.frombuffer(b"xaaayababaz" + b"zzq", np.uint8).astype(np.uint16)
    assert np.flatnonzero(repetitive(letters, np.array([0, 11, 14]))).tolist() == [3, 9]
