from corpora.languages.language import U_AND_I, Headings, Language
from corpora.languages.sources import GUTENBERG, LATIN_NAMES, TEI_BODY, WESTERN, Sources, Texts

LANGUAGE = Language(
    "pt",
    "Portuguese",
    same=U_AND_I,
    # Before the reform of 1911.
    spellings=(
        ("f", "ph", 0.02),
        ("t(?=[aeo])", "th", 0.02),
        ("(?<=.)i", "y", 0.03),
        ("(?<=[aeiou])s(?=[aeiou]|$)", "z", 0.05),
        ("(?<=[aeiou])l(?=[aeiou])", "ll", 0.05),
        ("(?<=[aeiou])n(?=[aeiou])", "nn", 0.03),
        ("ao$", "am", 0.1),
        ("^(?=[aeiou])", "h", 0.02),
    ),
    elided=("d",),
    signposts=("letras", "iniciais"),
    abbreviations="Sra",
    headings=Headings(
        divisions="acto ato canto capítulo cena livro parte",
        stanzas="estrofe",
        titles="dedicatória glosa mote soneto",
        contents="índice sumário",
        by="por",
        honorifics="Sr",
    ),
    sources=Sources(
        texts=(
            Texts("GITenberg/Os-Lus-adas_3333", "3333-8.txt", keep=GUTENBERG, encoding="latin-1"),
            Texts("COST-ELTeC/ELTeC-por", "level1/*.xml", keep=TEI_BODY, verse=False, every=3),
        ),
        locales="pt_PT pt_BR",
        foreign_locales=WESTERN,
        borrows=(LATIN_NAMES,),
    ),
)
