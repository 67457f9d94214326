"""Text from bytes, in the encodings that people's editors and spreadsheets save."""

from charset_normalizer import from_bytes

from events.refusals import Malformed

# A short list of Korean names in CP949 is also plausible UTF-16, so a table's needs its mark.
TABLE = ["utf_8", "utf_16", "utf_32", "cp949", "cp1252"]
JSON = [*TABLE, "utf_16_le", "utf_16_be"]


def decode(data: bytes, encodings: list[str] = JSON) -> str:
    if (best := from_bytes(data, cp_isolation=encodings).best()) is None:
        raise Malformed("This is not text in a known encoding. Save the file as UTF-8.")
    return str(best)
