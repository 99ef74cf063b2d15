"""Gives each work its language."""

from collections.abc import Sequence

from corpora.work import Work


def set_languages(works: Sequence[Work], language: str = "") -> None:
    """The language that the user gives, else the one that the file states, else a detected one."""
    for work in works:
        work.language = language or work.language or detect(work)


def detect(work: Work) -> str:
    import py3langid

    code = py3langid.classify(work.text[:2000].decode(errors="ignore"))[0]
    return "grc" if code == "el" else code
