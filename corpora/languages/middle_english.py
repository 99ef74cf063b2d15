from corpora.languages.language import U_AND_I, Headings, Language
from corpora.languages.sources import GUTENBERG, LATIN_NAMES, TEI_BODY, Loan, Sources, Texts

# Hilton, Lydgate, Mandeville, Mirk, Dives and Pauper, Chaucer and the Brut, printed before 1500.
_INCUNABLES = "A03935 A06558 A06811 A07572 A08937 A18548 A23590"
# Words that are divided between lines, or partly illegible; and y for a thorn.
_PRINTERS = (
    (r'<g ref="char:EOL\w*"/>\s*', ""),
    (r"(?s)\w*<gap\b[^>]*(?<!/)>.*?</gap>\w*", " "),
    (r'<g ref="char:cmbAbbrStroke">.</g>', "n"),
    (r"\by<hi rend=.sup.>e</hi>", "þe"),
    (r"\by<hi rend=.sup.>t</hi>", "þat"),
)

LANGUAGE = Language(
    "enm",
    "Middle English",
    stage_of="en",
    same=U_AND_I | {"ð": "þ", "ƿ": "w", "ʒ": "ȝ"},
    spellings=(
        ("þ", "th", 0.5),
        ("th", "þ", 0.1),
        ("^ȝ", "y", 0.5),
        ("(?<=.)ȝ", "gh", 0.5),
        ("i", "y", 0.2),
        ("y", "i", 0.2),
        ("(?<=..)e$", "", 0.1),
        ("(?<=..[dklmnprt])$", "e", 0.1),
        ("w", "u", 0.05),
    ),
    signposts=("lettre", "letter", "capital"),
    headings=Headings(divisions="boke capitulum fitt passus", titles="explicit lenvoy prologe"),
    sources=Sources(
        texts=(
            *(
                Texts(f"textcreationpartnership/{book}", "*.xml", TEI_BODY, respelt=_PRINTERS)
                for book in _INCUNABLES.split()
            ),
            Texts("GITenberg/Troilus-and-Criseyde_257", "257.txt", GUTENBERG),
            Texts(
                "GITenberg/The-Lay-of-Havelok-the-Dane_32049",
                "*-0.txt",
                keep=r"(?m)^    \+?[A-ZÞ][^\n\[]{15,45}(?=$|  +\d)",
                respelt=(("[{}]", ""),),
            ),
        ),
        borrows=(LATIN_NAMES, Loan("en", 0.3)),
    ),
)
