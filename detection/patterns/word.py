from detection.patterns.pattern import Pattern

PATTERN = Pattern("word", "The initial of each word", lambda shelf: [shelf.word_initials], ways=2)
