"""Slurs, which old verse and web text both contain and no engine may write."""

import re

_ENGLISH = """
    nigg[a-z]* nigs? negro(?:es|s)? negress(?:es)? dark(?:y|ey|ie)s? coons? pickanin[a-z]*
    piccanin[a-z]* sambos? blackamoors? mulatt[a-z]* quadroons? octoroons? golliwogs? wogs?
    kaff?irs? hottentots? half-?breeds? half-?castes? abos? lubras? blackfell[a-z]* kanakas?
    squaws? redskins? injuns? chinks? chinky chinam[ae]n chinee cool(?:ie|y)s? japs? gooks?
    dagoe?s? wops? spics? wetbacks? greasers? pakis? kikes? yids? sheen(?:y|ies) jewess(?:es)?
    g[iy]ps(?:y|ies|ey) huns? boches? krauts? polacks? papists? fagg?ots? fags? dykes?
    trann(?:y|ies) retard(?:s|ed)? spastics? whor(?:e|es|ish|ing) sluts? bitch(?:es)? cunts?
"""
_CHINESE = "虏 鞑 倭 蛮夷 夷狄 戎狄 胡儿 胡奴 胡雏 羯胡 蛮子 蛮奴 番奴 蕃奴 犬戎 支那 黑鬼"
_SLUR = re.compile(
    rf"\b(?:{'|'.join(_ENGLISH.split())})\b|{'|'.join(_CHINESE.split())}", re.IGNORECASE
)


def has_slur(text: str) -> bool:
    return _SLUR.search(text) is not None
