from detection.languages.language import U_AND_I, Language

LANGUAGE = Language(
    "de",
    "German",
    same=U_AND_I,
    spellings=(("ei", "ey", 0.05), ("t(?=[aeiou])", "th", 0.02), ("k", "c", 0.05)),
    signposts=("buchstab", "anfangsbuchstab"),
)
