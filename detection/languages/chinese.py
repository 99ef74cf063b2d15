import gzip

import msgpack
from wordfreq.util import data_path

from detection.languages.language import Language

# wordfreq lists simplified words only. Its own module for this table would need Jieba.
with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as _file:
    _SIMPLIFIED = msgpack.load(_file, strict_map_key=False)

LANGUAGE = Language(
    "zh",
    "Chinese",
    same={chr(traditional): simplified for traditional, simplified in _SIMPLIFIED.items()},
)
