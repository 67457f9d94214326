"""What each column holds, by its usual English and Korean names."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from service.importing.files.grids import letter
from service.importing.files.numbers import plain

# Where two columns could have a role, the name listed first takes it.
_NAMES = {
    "match": "match matchid matchno matchnumber gameid gameno gamenumber playid play race raceid "
    "경기 경기번호 경기id 게임번호 매치 판",
    "date": "date played playdate playedon playedat gamedate matchdate datetime timestamp when day "
    "날짜 일자 일시 타임스탬프 경기일 경기일자",
    "round": "round roundno roundnumber rd 라운드 회차 회전",
    "table": "table tableno tablenumber pod 테이블 조",
    "game": "game gamename boardgame 게임 게임명 게임이름 종목",
    "player": "player playername name fullname participant entrant member driver nickname "
    "이름 선수 선수명 참가자 플레이어 성명 닉네임 회원",
    "place": "place rank position finishposition finishingposition pos placement placing ranking "
    "finish 순위 등수",
    "score": "score finalscore totalscore cardsleft cardsremaining remainingcards points pts vp "
    "victorypoints 점수 득점 남은카드 남은카드수 남은장수 총점",
    "winner": "winner iswinner won win winners 승자 우승 우승자 승리 승패",
    "tablelog_id": "tablelogid",
    "tablelog_side": "tablelogside",
    "lowest_wins": "lowestwins 낮은점수승",
    "present": "present attended attendance 참석 출석 참석여부",
    "absent": "absent 불참 결석",
}
ROLES = ("match", "date", "round", "table", "game", "player", "place", "score", "winner")

_ROLE_OF = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_ASIDE = re.compile(
    r"|no|id|index|n|notes?|comments?|remarks?|memo|(grand)?totals?|sum|average|avg|mean"
    r"|duration|minutes|length|time|location|venue|host|(numberof|no|num)?players|playercount|week"
    r"|(entry)?fees?|prize|pot|attendance|stakes?|buyin|참가비|회비|상금|참석|판돈|.*(시간|인원)수?"
    r"|month|year|season|rounds|turns|unnamed\d*|column\d+|번호|비고|메모|합계|총합|평균|장소|시간|인원|주차"
)
_TOTAL = re.compile(r"(grand|sub)?totals?|sum|average|mean|합계|총계|총합|소계|평균")
_SUMMARY = re.compile(
    r"(total|average|avg)?(wins|losses|rank|ranking|points|score|(games|matches)(played|won)?)|avg"
    r"|순위|등수|승수|승률|승점|총점|우승횟수|경기수|참가횟수|(참가|참석)?인원수?"
)
_PIVOT = re.compile(r"rowlabels|(sum|count|average)of.*|행레이블|(합계|개수|평균).+")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_PLACE = re.compile(r"(\d{1,3})(?:st|nd|rd|th|위|등)(?:place)?|place(\d{1,3})")
_SCORE_OF = re.compile(
    r"(.+?)(?:'s|\u2019s)?[\s_:(-]+(?:score|points|pts|cards[ _]left)\)?"
    r"|(.+?)[\s_(]*(?:점수|남은 ?카드)\)?",
    re.I,
)
_CARDS_LEFT = re.compile("cardsleft|cardsremaining|remainingcards|남은카드|남은장수")
_PRESENCE = re.compile(
    r"(.+?)(?:(played|plays|playing|present|attended|in|참석|출석|참가)|(absent|out|불참|결석))"
)
_PARTS_OF_A_SEAT = {
    "player": "playername|name|player|이름|선수|참가자|플레이어|성명",
    "score": "score|points|pts|vp|cardsleft|점수|득점|남은카드",
    "place": "place|rank|position|순위|등수",
    "winner": "winner|won|win|승리",
}
_COMPUTED = re.compile(
    r"\b(lead|running|total|cumulative|cum|diff|difference|margin|gap|spread|avg|average|mean|sum"
    r"|combined|overall|winning|losing|wins|losses|streak|rating|elo|rank|delta|net|ytd)\b"
    r"|\b(top|high|low|best|worst|max|min) score|\b(highest|lowest|count|players|attendance)\b"
    r"|누적|합계|합산|총점|총계|평균|차이|점수차|격차|승률|승수|최고|최저"
)
_A_MATCH = re.compile(
    r"(week|wk|w|round|rd|r|game|g|match|m|night|day|race|session|경기|게임|라운드|제)?"
    r"\d{1,3}(주|주차|회|회차|차|차전|경기|게임|판|라운드|r)?"
)
IGNORED = "note"
"""What stands in for the header of a column that is to be ignored."""


@lru_cache(maxsize=4096)
def word(header: str) -> str:
    """Strips a header of case, punctuation, and a unit in brackets."""
    text = plain(header)
    text = re.sub(r"(?<=\S) ?\(.*\)$", "", re.sub(r"(?<=\w) ?#$", "no", text))
    return re.sub(r"[\W_]", "", text)


def role_of(header: str) -> str | None:
    return _ROLE_OF.get(word(header), (None,))[0]


def is_aside(header: str) -> bool:
    """Says whether it is a column of notes or figures that is no player's."""
    return bool(_ASIDE.fullmatch(word(header)) or role_of(re.sub(r"\d+$", "", word(header))))


def is_total(cell: str) -> bool:
    return len(cell) < 16 and bool(_TOTAL.fullmatch(word(cell)))


def is_a_summary(cell: str) -> bool:
    """Says whether it labels a row of figures about the rows above, such as Wins."""
    return len(cell) < 20 and bool(_SUMMARY.fullmatch(word(cell)))


def is_an_extreme(cell: str) -> bool:
    """Says whether it is a word such as Max, some of which are names too."""
    return word(cell) in ("best", "worst", "max", "min", "최고", "최고점", "최저", "최저점")


def place_named(header: str) -> int | None:
    if found := _PLACE.fullmatch(word(header)):
        return int(found[1] or found[2]) or None
    if word(header) in ("loser", "losers", "runnerup", "패자", "준우승"):
        return 2
    ordinal = word(header).removesuffix("place")
    return _ORDINALS.index(ordinal) + 1 if ordinal in _ORDINALS else None


def score_owner(header: str) -> str | None:
    """Gives `Ana` for `Ana Score`."""
    found = None if role_of(header) else _SCORE_OF.fullmatch(header)
    return (found[1] or found[2]) if found else None


def counts_cards_left(header: str) -> bool:
    return bool(_CARDS_LEFT.search(re.sub(r"[\W_]", "", plain(header))))


def presence_of(header: str) -> tuple[str, bool] | None:
    """Gives `ana` and True for `Ana played`, and False for `Ana absent`."""
    found = _PRESENCE.fullmatch(word(header))
    return (found[1], bool(found[2])) if found else None


def part_of_a_seat(header: str) -> tuple[str, str] | None:
    """Gives the seat and the role, such as `home` and `score` for `Home_Score`."""
    for role, names in reversed(_PARTS_OF_A_SEAT.items()):
        found = re.fullmatch(rf"(.+?)(?:{names})|(?:{names})(.+)", word(header))
        if found and not role_of(header):
            return re.sub(
                r"^(player|seat|p|선수|참가자|플레이어)(?=.)", "", found[1] or found[2]
            ), role
    numbered = re.fullmatch(r"(?:p|seat)(\d\d?)", word(header))
    return (numbered[1], "player") if numbered else None


def sounds_computed(header: str) -> bool:
    return bool(_COMPUTED.search(plain(header).replace("_", " ")))


def names_a_match(header: str) -> bool:
    return bool(_A_MATCH.fullmatch(word(re.sub(r"[.,]0$", "", header))))


def without_margin(header: Sequence[str]) -> list[str]:
    """Cuts off a second table that stands to the right, beyond an empty column."""
    for gap, cell in enumerate(header):
        if not cell and any(header[:gap]):
            roles = {role_of(cell) for cell in header[:gap]} - {None}
            if any(role_of(c) in roles or _PIVOT.fullmatch(word(c)) for c in header[gap:]):
                return list(header[:gap])
    return list(header)


def column_called(header: Sequence[str], name: str) -> int | None:
    by_header = [index for index, cell in enumerate(header) if plain(cell) == plain(name)]
    by_letter = [index for index in range(len(header)) if letter(index) == name]
    by_owner = [i for i, cell in enumerate(header) if plain(score_owner(cell) or "") == plain(name)]
    return next(iter(by_header + by_owner + by_letter), None)


def roles_in(header: Sequence[str], named: Mapping[str, str]) -> dict[str, int] | None:
    """Finds the column of each role, or None if a column that was named is not in this row."""
    chosen: dict[str, int] = {}
    for role, name in named.items():
        if (index := column_called(header, name)) is None:
            return None
        chosen[role] = index
    known = [
        (*_ROLE_OF[word(cell)], index)
        for index, cell in enumerate(without_margin(header))
        if role_of(cell) and index not in chosen.values()
    ]
    for role, _, index in sorted(known):
        chosen.setdefault(role, index)
    return chosen
