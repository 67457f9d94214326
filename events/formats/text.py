"""Text from bytes, in the encodings that people's editors and spreadsheets save."""

import codecs

from events.match.errors import Malformed
from events.messages import say

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class Undecodable(Malformed):
    def __init__(self, line: int) -> None:
        super().__init__(say("This is not UTF-8, UTF-16 or CP949 text. Save the file as UTF-8."))
        self.line = line


def decode(data: bytes) -> str:
    failures = []
    for encoding in _likely_encodings(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            failures.append(data[: error.start].decode(encoding, "replace").count("\n") + 1)
    raise Undecodable(max(failures))


def _likely_encodings(data: bytes) -> list[str]:
    if marked := next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None):
        return [marked]
    # Without a mark, UTF-16 shows in the zero bytes of its commas, quotes and digits.
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if even + odd > len(data[:400]) // 16:
        return ["utf-16-be" if even > odd else "utf-16-le"]
    return ["utf-8", "cp949"]
