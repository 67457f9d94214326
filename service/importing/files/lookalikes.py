"""Finds names that may be one person's, misspelt."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from events.match.values import fold

_MOST = 3


def lookalikes(new: Iterable[str], known: Iterable[str] = ()) -> dict[str, list[str]]:
    """Finds the known or earlier names that are within one slip of each new name.

    Names are indexed by each of their letters left out, so thousands need no comparing in pairs.
    """
    index: defaultdict[str, list[str]] = defaultdict(list)
    found: dict[str, list[str]] = {}
    for is_new, names in ((False, known), (True, new)):
        for name in names:
            slips = _slips(name)
            like = sorted({other for slip in slips for other in index[slip][:_MOST]})
            if is_new and like:
                found[name] = like[:_MOST]
            for slip in slips:
                index[slip].append(name)
    return found


def _slips(name: str) -> set[str]:
    # Decomposing drops accents, and makes a wrong Hangul letter one slip and not a syllable.
    words = re.findall(
        r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", fold(name)))
    )
    letters = "".join(words)
    slips = {letters, "".join(sorted(words))}
    # Short names are often one letter apart, numbered ones always, and few slips are initial.
    if len(letters) >= (4 if letters.isascii() else 5):
        slips |= {
            letters[:i] + letters[i + 1 :] for i, c in enumerate(letters) if i and not c.isdigit()
        }
    return slips - {""}
