"""What a header says, in English or Korean."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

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
    "이름 선수 선수명 참가자 플레이어 성명 닉네임 회원 멤버",
    "players": "players playernames participants names whoplayed lineup 참가자들 참석자 선수들",
    "side": "tablelogside team side teamname teamid teamno pair 팀 편 팀명 팀이름 진영",
    "place": "place rank position finishposition finishingposition pos placement placing ranking "
    "finish 순위 등수",
    "score": "score finalscore totalscore cardsleft cardsremaining remainingcards points pts vp "
    "victorypoints 점수 득점 남은카드 남은카드수 남은장수 총점 스코어",
    "winner": "winner iswinner won win winners wl winloss winlose wonlost victory winningteam "
    "winningside winnerteam 승자 우승 우승자 승리 승패 승리팀 승리여부",
    "result": "result outcome results finalresult matchresult gameresult 결과 경기결과",
    "tablelog_id": "tablelogid",
    "lowest_wins": "lowestwins 낮은점수승",
    "present": "present attended attendance 참석 출석 참석여부",
    "absent": "absent 불참 결석",
}
ROLE_OF = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_ASIDE = re.compile(
    r"|no|id|index|n|notes?|comments?|remarks?|memo|(grand)?totals?|sum|average|avg|mean"
    r"|duration|minutes|length|time|location|venue|host|(numberof|no|num)?players|playercount|week"
    r"|(entry)?fees?|prize|pot|attendance|stakes?|buyin|참가비|회비|상금|참석|판돈|.*(시간|인원)수?"
    r"|referee|judge|scorer|scorekeeper|.*(ed|en)by|심판|기록자|작성자"
    r"|month|year|season|rounds|turns|unnamed\d*|column\d+|번호|비고|메모|합계|총합|평균|장소|시간|인원|주차"
)
TOTAL = re.compile(r"(grand|sub)?totals?|average|합계|총계|총합|소계|평균")
TALLY = re.compile(
    r"(total)?(wins|losses|plays|played|gp|(games|matches)(played|won)?)|승수|우승횟수|경기수|참가횟수"
)
SUMMARY = re.compile(
    rf"{TALLY.pattern}|(total|average|avg)?(rank|ranking|points|score)|avg"
    r"|순위|등수|승률|승점|총점|(참가|참석)?인원수?"
)
EXTREME = re.compile("sum|mean|best|worst|max|min|최[고저]점?")
"""These label a row of figures, and some of them are names too."""
PIVOT = re.compile(r"rowlabels|(sum|count|average)of.*|행레이블|(합계|개수|평균).+")
A_MATCH = re.compile(
    r"(week|wk|w|round|rd|r|game|g|match|m|night|day|race|session|경기|게임|라운드|제)?"
    r"\d{1,3}(주|주차|회|회차|차|차전|경기|게임|판|라운드|r)?"
)
_COMPUTED = re.compile(
    r"\b(lead|running|total|cumulative|cum|diff|difference|margin|gap|spread|avg|average|mean|sum"
    r"|combined|overall|winning|losing|wins|losses|streak|rating|elo|rank|delta|net|ytd)\b"
    r"|\b(top|high|low|best|worst|max|min) score|\b(highest|lowest|count|players|attendance)\b"
    r"|누적|합계|합산|총점|총계|평균|차이|점수차|격차|승률|승수|최고|최저"
)
_OWNED = {
    "score": r"score|points|pts|cards[ _]left|점수|남은 ?카드",
    "place": "place|rank|position|순위|등수",
    "present": "played|plays|playing|present|attended|in|참석|출석|참가",
    "absent": "absent|out|불참|결석",
}

# Where seats have columns of two kinds of score, the word listed first takes the role.
RESULT_WORDS = {
    "score": ("score", "cardsleft", "goals", "points", "pts", "vp", "점수", "남은카드", "득점"),
    "place": ("place", "rank", "position", "순위", "등수"),
    "winner": ("win", "won", "wins", "winner", "승리", "result", "결과"),
}
_RESULT = "|".join(chain(*RESULT_WORDS.values()))
TEAM = "teams?|side|pair|팀|편"
_PLAYER = rf"players?|names?|seat|partner|mate|이름|선수|참가자|플레이어|성명|파트너|{TEAM}"
_SIDE = (
    "home|away|visitor|guest|white|black|red|blue|green|yellow|north|south|east|west|left|right"
    "|opponent|opp|challenger|홈|원정|상대|빨강|파랑|[백흑청홍동남서북]"
)
_POSITION = "defen[sc]e|offen[sc]e|defender|attack|attacker|goalie|keeper|striker|front|back"
_WON, LOST = "winners?|winning|w|승자|승리|우승자?|이긴", "losers?|losing|l|패자|패배|진"
MATE, OPPONENT = "partner|mate|파트너", "opponent|opp|상대"
_GLUED = re.compile(
    r"(players?|score|points|name|teams?|winners?|losers?|점수|득점|스코어|이름|선수|참가자|플레이어"
    r"|성명|파트너|순위|등수|승자|패자|승리|패배|결과|상대|팀|\d+(?:st|nd|rd|th|위|등)?)"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


@lru_cache(maxsize=4096)
def word(header: str) -> str:
    """Strips a header of case, punctuation, and a unit in brackets."""
    text = re.sub(r"(?<=\S) ?\(.*\)$", "", re.sub(r"(?<=\w) ?#$", "no", plain(header)))
    return re.sub(r"[\W_]", "", text)


@lru_cache(maxsize=4096)
def words(header: str) -> tuple[str, ...]:
    """Splits `Team1PlayerName` into its words. The `.1` of a repeated header is pandas' own."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header[:100]))
    text = re.sub(r"(?<=\D)\.\d+$|'s\b|(?<=cards)[ _](?=left)|(?<=남은) ", "", plain(text))
    text = re.sub(r"\bp(?=\d)", "player", re.sub(r"(?<![a-z])t(?=\d)", "team", text))
    return tuple(re.findall(r"[^\W_]+", _GLUED.sub(r" \1 ", text)))


def having(pattern: str, header: str) -> list[str]:
    return [one for one in words(header) if re.fullmatch(pattern, one)]


def role_of(header: str) -> str | None:
    return ROLE_OF.get(word(header), (None,))[0]


def says(pattern: re.Pattern[str], cell: str) -> bool:
    return len(cell) < 24 and bool(pattern.fullmatch(word(cell)))


def is_aside(header: str) -> bool:
    """Says whether it is a column of notes or figures that is no player's."""
    return bool(_ASIDE.fullmatch(word(header)) or role_of(re.sub(r"\d+$", "", word(header))))


def is_a_note(header: str) -> bool:
    """Says whether the header alone shows that an unread column has no results and no players."""
    is_named = bool(header) and not says(EXTREME, header) and not result_word(header, "score")
    return is_named and is_aside(header) and role_of(header) in (None, "side")


def sounds_computed(header: str) -> bool:
    return bool(_COMPUTED.search(plain(header).replace("_", " ")))


def result_word(header: str, holds: str) -> str | None:
    return next((w for w in RESULT_WORDS[holds] if w in words(header)), None)


def counts_cards_left(header: str) -> bool:
    joined = re.sub(r"[\W_]", "", plain(header))
    return bool(re.search("cardsleft|cardsremaining|remainingcards|남은카드|남은장수", joined))


def marks_draws(header: str) -> bool:
    return bool(having("drawn?|tied?|무승부.*|무|비김", header)) and "break" not in words(header)


def names_a_seat(header: str) -> bool:
    """Says whether it is only words such as `Home player 2`. `Player 2 deck` is not."""
    known = having(rf"{_PLAYER}|{_SIDE}|{_POSITION}|\d\d?|[a-z]", header)
    is_a_word = len(word(header)) > 1 or bool(having(f"{_SIDE}|{TEAM}", header))
    return is_a_word and len(known) == len(words(header)) and not word(header).isdigit()


def names_only_a_team(header: str) -> bool:
    return len(having(_PLAYER, header)) == len(having(TEAM, header)) > 0


def seat_of(header: str) -> str:
    """Gives what tells its seat from the others: `2` for `Player 1 of team 2` and for `Score 2`."""
    of_a_team = re.findall(rf"(?:^| )(?:{TEAM}) (\d+|[a-z])\b", " ".join(words(header)))
    rest = (one for one in words(header) if not re.fullmatch(f"{_PLAYER}|{_RESULT}", one))
    return next(chain(having(_SIDE, header), of_a_team, rest), "")


def place_named(header: str, whole: bool = True) -> int | None:
    """Gives 2 for `2nd place` or `Loser 1`. Unless `whole`, it does so for `Loser's score` too."""
    text = " ".join(words(header))
    if whole and not word(header).startswith("place"):
        text = re.sub(rf" (?:{_PLAYER}|place|사람|\d|[a-d])\b", "", text)
    find = re.fullmatch if whole else re.search
    if found := find(r"(\d{1,3})(?:st|nd|rd|th|위|등)|place (\d{1,3})", text):
        return int(found[1] or found[2]) or None
    names = ((1, _WON), (2, f"{LOST}|runner ?up|준우승"), *enumerate(_ORDINALS, 1))
    return next((place for place, name in names if find(rf"\b(?:{name})\b", text)), None)


def owner_of(header: str, *roles: str) -> str:
    """Gives `Ana` for `Ana Score` or `Score (Ana)`, if one of the roles is `score`."""
    apart = r"(?:[\s_:(-]+|(?=[가-힣])|(?-i:(?<=[a-z])(?=[A-Z])))"
    kind = "|".join(_OWNED[role] for role in roles)
    pattern = rf"(.+?)(?:['\u2019]s)?{apart}(?:{kind})\)?\??|(?:{kind})[\s_:(-]+(.+?)\)?"
    found = re.fullmatch(pattern, header[:120], re.I)
    return (found[1] or found[2]) if found else ""
