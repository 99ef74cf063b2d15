"""Learning a model from texts, word lists and wordfreq."""

import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from acrostica.errors import Refusal
from corpora.languages.language import Language
from corpora.text.letters import WORD
from detection.languages.model import Model, Shares, shares, wordfreq_file

# A capital after a small letter or a comma owes nothing to its place in the sentence.
INNER_WORD = re.compile(rf"(?<=[^\W\d_][ ,]|, )({WORD.pattern})")
ENDER = re.compile(rf"(?<=\s)({WORD.pattern}) ?[.!?;:·׃]")
NUMERAL = re.compile(r"(?=.{2})x{0,3}(ix|iv|v?i{0,3})")
MOST_WORDS, MOST_NAMES, MOST_OPENERS, PAIRS_PER_WORD = 250_000, 60_000, 15_000, 0.4
MOST_ENDERS = 15_000
MUCH_TEXT = 1_000_000  # words
PAPER_PIECES = 72_900


class Tally:
    """Counts from the texts seen so far."""

    def __init__(self) -> None:
        self.words: Counter[str] = Counter()
        self.inner: Counter[str] = Counter()  # as written, capitals and all
        self.spread: Counter[str] = Counter()  # in how many texts a word stands capitalised
        self.openers: Counter[str] = Counter()
        self.closers: Counter[str] = Counter()
        self.enders: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()

    def add(self, lines: Iterable[str], *, verse: bool = True) -> None:
        text = unicodedata.normalize("NFC", "\n".join(lines))
        inner = INNER_WORD.findall(text)
        self.inner.update(inner)
        self.spread.update({word.lower() for word in inner if word.istitle()})
        # One letter before a stop is an initial.
        self.enders.update(word.lower() for word in ENDER.findall(text) if len(word) > 1)
        for words in filter(None, map(WORD.findall, text.lower().split("\n"))):
            self.words.update(words)
            self.pairs.update(pairwise(words))
            if verse:
                self.openers[words[0]] += 1
                self.closers[words[-1][-1]] += 1

    def names(self) -> Shares:
        """Words that keep a capital inside a sentence, by how many texts know them."""
        return shares(
            {
                word: texts
                for word, texts in self.spread.items()
                if len(word) > 2 and self.inner[word.title()] > 3 * self.inner[word]
            }
        )


def blend(*parts: tuple[float, Mapping[str, float]]) -> Shares:
    """A weighted mean of tables of shares."""
    total: dict[str, float] = {}
    for weight, table in parts:
        for entry, share in table.items():
            total[entry] = total.get(entry, 0.0) + weight * share
    return shares(total)


def wordfreq_words(code: str) -> Shares:
    """Empty for a language that wordfreq lacks, for which it would offer a neighbour's words."""
    import wordfreq

    if not (file := wordfreq_file(code)):
        return {}
    words: Shares = {}
    for centibels, band in enumerate(wordfreq.read_cBpack(str(file))):
        words |= dict.fromkeys(filter(WORD.fullmatch, band), wordfreq.cB_to_freq(-centibels))
        if len(words) > MOST_WORDS:
            break
    return shares(words)


def train(tally: Tally, listed: Shares, names: Shares, most_words: int = MOST_WORDS) -> Model:
    """The default method's model. `listed` are words from elsewhere than the texts."""
    if tally.words.total() > MUCH_TEXT:
        # What so much text does not bear out is mostly abbreviations, above all if it is short.
        doubt = {1: 0.01, 2: 0.01, 3: 0.01, 4: 0.05}
        listed = {
            word: share * (1 if tally.words[word] > 1 else doubt.get(len(word), 0.3))
            for word, share in listed.items()
        }
        # Lists of names are modern, and most corpora are not.
        names = shares({n: s * (1 if tally.spread[n] else 0.25) for n, s in names.items()})
    words = blend((1, shares(tally.words)), (1, listed))
    words = {word: share for word, share in words.items() if not NUMERAL.fullmatch(word)}
    if not words:
        raise Refusal("There are no words to learn from.")
    pairs = {" ".join(pair): count for pair, count in tally.pairs.items() if count > 1}
    seen = sum(pairs.values()) / max(tally.pairs.total(), 1)
    return Model(
        words=shares(words, most_words),
        names=shares(blend((1, tally.names()), (2, names)), MOST_NAMES),
        openers=shares(tally.openers, MOST_OPENERS),
        closers=shares(tally.closers),
        enders=shares(tally.enders, MOST_ENDERS),
        pairs={
            pair: share * seen
            for pair, share in shares(pairs, int(most_words * PAIRS_PER_WORD)).items()
        },
    )


def train_pieces(language: Language, words: Shares, size: int = PAPER_PIECES) -> Model:
    """The paper's model: a SentencePiece unigram model of at most `size` pieces."""
    import sentencepiece

    counts: Counter[str] = Counter()
    for word, share in words.items():
        counts[language.spell(word)] += max(1, round(share * 3e7))
    trained = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{count}" for word, count in counts.items() if word),
            input_format="tsv",
            model_writer=trained,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=0.9999,
            normalization_rule_name="identity",
            num_threads=1,
            minloglevel=2,
        )
    except RuntimeError as error:
        raise Refusal(f"SentencePiece cannot make {size} pieces of these words.") from error
    pieces = sentencepiece.SentencePieceProcessor(model_proto=trained.getvalue())
    return Model(
        {
            pieces.id_to_piece(n): math.exp(pieces.get_score(n))
            for n in range(pieces.get_piece_size())
            if not pieces.is_control(n) and not pieces.is_unknown(n)
        }
    )
