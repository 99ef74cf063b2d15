"""What Word and OpenDocument say of a paragraph or a run, through styles based on one another."""

from corpora.layout.hints import Look

Properties = dict[str, str]  # such as "b.val" or "font-weight"
ALIGNED = {"center": Look.CENTRED.value, "right": Look.RIGHT.value, "end": Look.RIGHT.value}


class Styles(dict[str, Properties]):
    """For each style, its properties with those that it inherits."""

    def __init__(self) -> None:
        self._own: dict[str, tuple[str, Properties]] = {}

    def define(self, key: str, parent: str, properties: Properties) -> None:
        self._own[key] = parent, properties

    def __missing__(self, key: str) -> Properties:
        said, seen, style = Properties(), set(), key
        while style in self._own and style not in seen:  # a faulty file may make a circle
            seen.add(style)
            style, own = self._own[style]
            said = own | said
        self[key] = said
        return said
