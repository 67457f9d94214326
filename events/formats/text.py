"""Text from bytes, in the encodings that people's editors and spreadsheets save."""

from typing import Any

from charset_normalizer import from_bytes

from events.refusals import Malformed

# Without a list, short Korean is misread. Without the short sample, a file full of emoji or odd
# names is taken for UTF-16. JSON begins with punctuation, which is enough to tell these apart.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp949", "cp1252"]
JSON = {"cp_isolation": [*_ENCODINGS, "utf_16_le", "utf_16_be"], "chunk_size": 12}
# A short list of Korean names in CP949 is also plausible UTF-16, so UTF-16 needs its mark here.
TABLE = {"cp_isolation": _ENCODINGS, "chunk_size": 1}


def decode(data: bytes, kind: dict[str, Any] = JSON) -> str:
    best = from_bytes(data, steps=1, threshold=99, preemptive_behaviour=False, **kind).best()
    if best is None:
        raise Malformed("This is not text in a known encoding. Save the file as UTF-8.")
    return str(best)
