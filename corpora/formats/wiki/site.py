"""What a dump says about its wiki."""

# ruff: noqa: SIM905

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, urlsplit

# ProofreadPage's numbers differ from wiki to wiki, so its namespaces are known by name.
SCAN_NAMES = frozenset(
    "page seite pagina página pàgina страница strona sida side sivu oldal stran stranica "
    "сторінка старонка σελίδα עמוד صفحة trang 페이지".split()
)
INDEX_NAMES = frozenset(
    "index livre индекс liber indice índice llibre indeks galeria hakemisto kazalo індекс "
    "μεταγραφή מפתח فهرس 색인".split()
)
TRANSLATION_NAMES = frozenset({"translation", "traduction", "переклад"})


@dataclass(frozen=True)
class Site:
    name: str  # the database's, such as "enwikisource"
    language: str
    base: str
    namespaces: dict[int, str]

    @cached_property
    def file_prefixes(self) -> set[str]:
        aliases = {"file", "image", "bild", "изображение", "imago", "immagine", "imagen"}
        local = {"datei", "fichier", "файл", "fasciculus", self.namespaces.get(6, "file").lower()}
        return aliases | local

    @cached_property
    def category_prefixes(self) -> set[str]:
        local = {"kategorie", "catégorie", "категория", "categoria"}
        return local | {"category", self.namespaces.get(14, "category").lower()}

    @cached_property
    def scan_prefixes(self) -> frozenset[str]:
        return SCAN_NAMES | {self.namespaces.get(250, "page").lower()}

    @cached_property
    def _address(self) -> str:
        if re.match(r"https?://[\w.:-]+/", self.base):
            host = self.base[: self.base.index("/", 8)]
            if "?" in self.base:
                return f"{host}{urlsplit(self.base).path}?title="
            script, found, _ = self.base.partition("/index.php/")
            return script + found if found else f"{host}/wiki/"
        if project := re.fullmatch(r"([a-z]+)wikisource", self.name):
            return f"https://{project[1]}.wikisource.org/wiki/"
        return ""

    @property
    def is_wikimedia(self) -> bool:
        return bool(re.match(r"https?://(\w+\.)*wik\w+\.org/", self._address))

    def namespace_of(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        return next((n for n, name in self.namespaces.items() if colon and name == prefix), 0)

    def url(self, title: str) -> str:
        return self._address and self._address + quote(title.replace(" ", "_"), safe="/:,()")
