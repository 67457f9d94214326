import json
from itertools import combinations

import pytest

from events.formats import text

KOREAN = ["민준", "서연", "지우", "하준", "김똠", "박서준"]
WESTERN = ["Zoë", "José", "Müller", "Françoise", "Ångström"]
ODD = ["🎲🎲🎲", "ＡＢＣ", "x_X_x", "¿¡!?", "Ｏ’Neil™", "山田"]  # noqa: RUF001


def pairs(names):
    return [list(pair) for pair in combinations(names, 2)]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(KOREAN, "cp949"), (WESTERN, "cp1252")]
    + [(KOREAN + WESTERN, name) for name in ("utf-8", "utf-8-sig")]
    + [(KOREAN + WESTERN + ODD, name) for name in ("utf-16", "utf-32")],
)
def test_a_short_list_of_names_is_read_as_it_was_saved(names, encoding):
    for pair in pairs(names):
        saved = "\n".join(pair) + "\n"
        assert text.decode(saved.encode(encoding), text.TABLE) == saved


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(KOREAN, "cp949"), (WESTERN, "cp1252")]
    + [(KOREAN + ODD, name) for name in ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")],
)
def test_json_is_read_as_it_was_saved(names, encoding):
    for pair in pairs(names):
        saved = json.dumps({"type": "start", "players": pair}, ensure_ascii=False)
        assert text.decode(saved.encode(encoding)) == saved


@pytest.mark.parametrize("rows", [3, 30, 3000])
def test_an_apostrophe_in_windows_1252_does_not_become_hangul(rows):
    saved = "match,player,place\n" + "1,O\u2019Neil,1\n1,Ángel,2\n" * rows

    assert text.decode(saved.encode("cp1252"), text.TABLE) == saved
