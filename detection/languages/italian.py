from detection.languages.language import U_AND_I, Language

LANGUAGE = Language(
    "it",
    "Italian",
    same=U_AND_I,
    # Verse drops a final vowel after l, m, n or r.
    spellings=(("(?<=.[aeiou][lmnr])[eo]$", "", 0.1), ("(?<=[aeiou])zi", "ti", 0.05)),
    elided=("c", "ch", "d", "l", "m", "s", "t", "all", "dall", "dell", "nell"),
    signposts=("lettere", "inizial", "capovers"),
)
