"""Where a shipped model's words and names come from. detection.languages.recipe reads this."""

from typing import NamedTuple


class Texts(NamedTuple):
    """Files of a GitHub repository, each one work. Markup is taken off."""

    repository: str
    files: str  # glob patterns, parted by spaces
    keep: str = ""  # a regular expression for the parts of a file that count; else all do
    unless: str = ""  # one for the files to leave out
    names: str = ""  # one for the names in the text; else they are known by their capitals
    weight: float = 1.0  # of those names, against as many from another source
    words: bool = True  # False for a source of names alone
    verse: bool = True
    every: int = 1  # takes a sample of a large collection
    pointed: bool = False  # its accents and points are no part of the spelling
    respelt: tuple[tuple[str, str], ...] = ()  # regular expressions for its editors' signs
    encoding: str = "utf-8"


class Loan(NamedTuple):
    """Names from another language's model."""

    code: str
    weight: float  # against the borrower's own names
    ending: str = ""  # a regular expression


class Sources(NamedTuple):
    """Besides these, a model has wordfreq's words, and the recipe's background, if any."""

    texts: tuple[Texts, ...] = ()
    locales: str = ""  # Faker's, for today's names
    foreign_locales: str = ""  # names cross borders
    listed: tuple[tuple[str, float], ...] = (("first_names", 2.0), ("last_names", 1.0))  # its lists
    census: bool = False  # the names of the United States
    period: float = 0.5  # the weight of the names that `Texts.names` finds, against the others
    borrows: tuple[Loan, ...] = ()
    formulas: str = ""  # words that stand in signatures as often as names do
    most_words: int = 120_000
    pieces: bool = False  # whether a model for the paper's method is shipped too


WESTERN = "en_US fr_FR de_DE it_IT es_ES"
# Learned poets signed and dedicated in Latin, whatever the language of the poem.
LATIN_NAMES = Loan("la", 0.12, "us|[ae]s|a")
GUTENBERG = r"(?s)\*\*\* ?START OF[^\n]*(.*?)\*\*\* ?END OF"
TEI_BODY = r"(?s)<body.*</body>"
