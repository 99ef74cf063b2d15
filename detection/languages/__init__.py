"""The languages: a file for each one's spelling rules, and its model."""

from dataclasses import replace
from functools import cache

from detection.languages import (
    dutch,
    english,
    french,
    german,
    greek,
    hebrew,
    italian,
    latin,
    russian,
    spanish,
)
from detection.languages.language import Language
from detection.languages.model import SHIPPED

_MODULES = (english, french, russian, latin, greek, german, italian, spanish, hebrew, dutch)
LANGUAGES: dict[str, Language] = {module.LANGUAGE.code: module.LANGUAGE for module in _MODULES}


@cache
def language(code: str) -> Language:
    """The rules of a language; one that has no file of its own is spelt as it stands."""
    if code == "el":
        return replace(greek.LANGUAGE, code=code, name="Greek")
    return LANGUAGES.get(code) or Language(code, code)


def name_of(code: str) -> str:
    return language(code).name


def shipped() -> list[str]:
    """The codes of the languages whose models come with the program."""
    return [code for code in LANGUAGES if (SHIPPED / f"{code}.default.json.xz").exists()]
