from detection.languages.language import U_AND_I, Language

LANGUAGE = Language(
    "es",
    "Spanish",
    same=U_AND_I,
    spellings=(("i", "y", 0.05), ("y", "i", 0.1), ("b", "u", 0.05), ("ll", "l", 0.05)),
    signposts=("letras", "iniciales"),
)
