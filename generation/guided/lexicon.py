"""The words that a model may write, as its own tokens, with their sounds."""

import hashlib
import re
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from acrostica.errors import Refusal
from acrostica.home import cache_folder
from generation.rhyme import echo, english_rhyme, pronunciations, syllables
from generation.slurs import has_slur
from generation.verse import NUMERAL, WORD

WORDS = 30_000
MOST_TOKENS = 5
STOPS = ",.;!?"
# These lean on the next word, so no line ends with one.
LEANING = """
    a an the and or but nor of to in on at by for from with into onto upon as than that if is are
    was were am has have had its my our your their his her thy whose which who i we they he she
    i'm i'll i've i'd it's he's she's we're they're you're we'll they'll you'll let's that's
    there's each every no so very such like when where while whom can could would should shall
"""
SMALL = f"{LEANING} all it me us you them not be do this"
_TWO_LETTERS = "ah am an as at be by do go he if in is it me my no of oh on or ox so to up us we ye"
# No slurs, but nobody wants a birthday poem to reach for one of these as a rhyme.
_COARSE = re.compile(
    r".*(?:fuck|shit|porn|nazi).*|(?:ass|asshole|arse|cock|crap|dick|piss|tit|twat|wank)(?:e?s|ed)?"
    r"|rap(?:e|es|ed|ing|ist|ists)|penis|vagina|pussy|cum|anal|anus|boobs?|dildos?|xxx"
)
_RARE_LETTERS = re.compile("x.{3,}|.{2,}[jq]")


def _usable(word: str) -> bool:
    if len(word) < 3:
        return word in ("a", "i") or word in _TWO_LETTERS.split()
    speakable = WORD.fullmatch(word) and re.search("[aeiouy]", word) and word in pronunciations()
    return bool(speakable) and not (
        has_slur(word) or _COARSE.fullmatch(word) or NUMERAL.fullmatch(word)
    )


def _ends_firmly(word: str) -> bool:
    """A secondary stress makes a poor rhyme: "shadows" and "nose"."""
    return "2" not in pronunciations()[word].rpartition("1")[2]


class Lexicon:
    """One row for each spelling: within a line, after a space, or with a capital at its head."""

    def __init__(self, tokenizer: Any) -> None:
        self.token_count = len(tokenizer)
        self.newline = _spell(tokenizer, ["\nA"], "A sea")[0][0]
        if "\n" not in tokenizer.decode([self.newline]):
            raise Refusal("This model has no token for the end of a line.")
        marks = _spell(tokenizer, list(STOPS), "A sea")
        self.stops = {mark: ids[0] for mark, ids in zip(STOPS, marks, strict=True)}
        table = _stored_table(tokenizer)
        words = table["words"].tolist()
        self.numbers = {word: number for number, word in enumerate(words)}
        self.texts, self.sizes = table["texts"].tolist(), table["sizes"]
        self.tokens = np.asfortranarray(table["tokens"])  # it is searched by first token
        self.is_head = np.arange(2 * len(words)) >= len(words)
        self.word = np.tile(np.arange(len(words)), 2)
        names, rhymes = np.unique(table["rhymes"], return_inverse=True)
        self.rhyme_numbers = {name: number for number, name in enumerate(names.tolist())}
        self.rhymes, self.echoes = rhymes[self.word], table["echoes"][self.word]
        self.syllables = table["syllables"][self.word]
        self.first = np.tile([word[0] for word in words], 2)
        self.last = np.tile([word[-1] for word in words], 2)
        self.leaning, self.small = self.rows_of(LEANING.split()), self.rows_of(SMALL.split())
        self.possessive = self.rows_of([word for word in words if word.endswith("'s")])

    def rows_of(self, words: list[str]) -> NDArray[np.bool_]:
        chosen = np.zeros(len(self.numbers), dtype=bool)
        chosen[[self.numbers[word] for word in words if word in self.numbers]] = True
        return chosen[self.word]

    def rhyming_with(self, words: list[str]) -> NDArray[np.bool_]:
        """The rows that rhyme with the first of the words and merely echo none of them."""
        known = [self.numbers[word] for word in words if word in self.numbers]
        rhyme = self.rhymes[known[0]] if words[0] in self.numbers else 0
        rhyme = rhyme or self.rhyme_numbers.get(english_rhyme(words[0]), 0)
        return (self.rhymes == rhyme) & (rhyme > 0) & ~np.isin(self.echoes, self.echoes[known])


def _spell(tokenizer: Any, texts: list[str], after: str) -> list[list[int]]:
    """Each text's tokens where it follows `after`, since tokenizers treat a beginning apart."""
    encode = tokenizer.backend_tokenizer.encode_batch_fast
    lead, *rows = encode([after, *(after + text for text in texts)], add_special_tokens=False)
    return [row.ids[len(lead.ids) :] for row in rows]


def _stored_table(tokenizer: Any) -> dict[str, NDArray[Any]]:
    """Spelling the lexicon takes two seconds, so it is kept for each tokenizer."""
    sources = (Path(__file__), Path(__file__).parent.with_name("slurs.py"))
    recipe = tokenizer.backend_tokenizer.to_str().encode() + b"".join(map(Path.read_bytes, sources))
    path = cache_folder() / "guided" / f"{hashlib.sha256(recipe).hexdigest()[:16]}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_stem(f"{path.stem}-{uuid4().hex}")
        np.savez(partial, **_table(tokenizer))
        partial.replace(path)
    with np.load(path) as table:
        return dict(table)


def _table(tokenizer: Any) -> dict[str, Any]:
    import wordfreq

    awkward = filter(_RARE_LETTERS.fullmatch, pronunciations())
    words = list(filter(_usable, dict.fromkeys([*wordfreq.top_n_list("en", WORDS), *awkward])))
    capitals = [word.capitalize() for word in words]
    texts, spellings = [], []
    for word, lower, upper in zip(
        words,
        _spell(tokenizer, [f" {word}" for word in words], "A"),
        _spell(tokenizer, [f" {word}" for word in capitals], "A"),
        strict=True,
    ):
        # A name is a word that the tokenizer knows better with its capital.
        named = len(upper) < len(lower) or word.partition("'")[0] in ("i", "god")
        texts.append(f" {word.capitalize() if named else word}")
        spellings.append(upper if named else lower)
    spellings += _spell(tokenizer, capitals, "A.\n")
    return {
        "words": words,
        "texts": texts + capitals,
        "tokens": [(tokens + [-1] * MOST_TOKENS)[:MOST_TOKENS] for tokens in spellings],
        "sizes": list(map(len, spellings)),
        "rhymes": [english_rhyme(word) if _ends_firmly(word) else "" for word in words],
        "echoes": np.unique(list(map(echo, words)), return_inverse=True)[1],
        "syllables": list(map(syllables, words)),
    }
