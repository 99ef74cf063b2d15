from corpora.languages.language import U_AND_I, Headings, Language
from corpora.languages.sources import Sources, Texts

_CORPUS = "badw-dh/Mittelhochdeutsch-Korpus"
_LETTERS = (("-", ""), ("oè", "œ"), ("aè", "æ"), ("[èéë]", "e"))
# The corpus has a word to a row: normalised after a tilde, as written after a backslash, and then
# its place, with an @ where a verse ends.
_ROW = r"(?m)^`.*?\t~([^\t]*)\t\\([^\t]*)\t[^\t@]*(@?).*\n"
_NO_ROW = (r"(?m)^(?!`.*\t~[^\t]*\t\\[^\t]*\t).*\n?", "")
_AS_WRITTEN = (
    _NO_ROW,
    (_ROW, r"\2~\3"),
    (r"\$", "s"),
    (r"\\.|[^\w~@]|[\d_]", ""),
    (r"(?<=[a-z])v(?![aeio])|\bv(?=[nmfzrs][^aeiou])", "u"),
    ("~", " "),
    ("@", "\n"),
)
_AS_EDITED = (
    _NO_ROW,
    (_ROW, r"\1 \3"),
    (r"<[^>]*>|\{[^}]*\}|\[[^]]*\]|[()]", ""),
    ("@", "\n"),
    *_LETTERS,
    # Editors write a word's last consonant single and voiceless.
    (r"([lmnrfsz])\1(?![aeiouâêîôû])", r"\1"),
    (r"\Bb\b", "p"),
    (r"\Bd\b", "t"),
    (r"\B(?:g|c?k)\b", "c"),
    (r"(?<=[aeiouâêîôûr])h\b", "ch"),
    (r"(?<=[uü]n)t(?=e)|(?<=\bun)t\b", "d"),
)

LANGUAGE = Language(
    "gmh",
    "Middle High German",
    stage_of="de",
    same=U_AND_I | {"ȥ": "z", "ʒ": "z"},
    # Editors' spelling against the manuscripts'.
    spellings=(
        ("(?<=u)[oe]|(?<=[aoi])e", "", 0.2),
        ("ei", "ai", 0.05),
        ("k", "c", 0.2),
        ("k", "ch", 0.1),
        ("c$", "g", 0.1),
        ("f", "u", 0.1),
        ("^u(?=[aeiolr])", "f", 0.1),
        ("z$", "s", 0.1),
        ("w", "u", 0.05),
    ),
    # Names take a weak ending, and a glide before -rich.
    declensions=(("(?<=[^aeiou])$", "e", 0.1), ("(?<=[dt])(?=r[iî]ch)", "e", 0.3)),
    name_endings="berht bolt burg gart gêr hart helm hilt mann mâr munt olt rât rîch vrid win wolf",
    signposts=("buochstab", "buchstab"),
    headings=Headings(divisions="âventiure aventiure buoch"),
    sources=Sources(
        texts=(
            *(
                Texts(_CORPUS, "P/*/*.txt", respelt=spelling, encoding="cp850")
                for spelling in (_AS_EDITED, _AS_WRITTEN)
            ),
            Texts(
                _CORPUS,
                "P/*/*.txt",
                keep=r"`(\S+) @PN",
                names=r"\w{3,}",
                words=False,
                respelt=_LETTERS,
                encoding="cp850",
            ),
        ),
    ),
)
