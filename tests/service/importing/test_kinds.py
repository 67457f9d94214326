"""Each kind of sheet that has misled a reader, in several shapes.

`|` parts a sheet's lines. A reading is written `Ana+Ben > Cho = Dee`, with `/` between matches.
"""

import csv
import shlex

import pytest

from tests.support.results import as_csv, as_xlsx, in_brief, problems, read

DOUBLES = "Ana+Ben > Cho+Dee / Ben+Dee > Ana+Cho"
_PAIRS = "Ana,Ben,Cho,Dee,{}|Ana,Cho,Ben,Dee,{}".format
_SCORED = _PAIRS("10,6", "4,10")
DUELS = "Ana > Ben / Ben = Cho / Cho > Ana"

READ = [
    *(
        (f"{header}|{_SCORED}", DOUBLES)
        for header in (
            "blue_1,blue_2,white_1,white_2,blue_score,white_score",
            "team1_player1,team1_player2,team2_player1,team2_player2,team1_score,team2_score",
            "Name 1 (Team A),Name 2 (Team A),Name 1 (Team B),Name 2 (Team B),Score A,Score B",
            "t1p1,t1p2,t2p1,t2p2,t1score,t2score",
            "A1,A2,B1,B2,ScoreA,ScoreB",
            "RedDefense,RedOffense,BlueDefense,BlueOffense,RedGoals,BlueGoals",
            "Player,Partner,Opponent 1,Opponent 2,Score,Opponent score",
            "lions_1,lions_2,bears_1,bears_2,lions_score,bears_score",
            "홈1,홈2,원정1,원정2,홈점수,원정점수",
            "A팀 선수1,A팀 선수2,B팀 선수1,B팀 선수2,A팀 점수,B팀 점수",
        )
    ),
    ("P1,P2,Score,P3,P4,Score|Ana,Ben,10,Cho,Dee,6|Ana,Cho,4,Ben,Dee,10", DOUBLES),
    ("Red 1,Red 2,Blue 1,Blue 2,Winner|" + _PAIRS("Red", "blue"), DOUBLES),
    ("Home 1,Home 2,Away 1,Away 2,Score|" + _PAIRS("21-15", "19:21"), DOUBLES),
    ("Home,Away,Home score,Away score|Ana / Ben,Cho / Dee,9,3|Cho / Ana,Dee / Ben,2,9", DOUBLES),
    ('Team A,Team B,Winner|"Ana, Ben","Cho, Dee",A|"Ana, Cho","Ben, Dee",Team B', DOUBLES),
    ("Match,Pair,Points|1,Ana and Ben,9|1,Cho and Dee,3|2,Ana and Cho,2|2,Ben and Dee,9", DOUBLES),
    ("Game,Player,Partner,Score|1,Ana,Ben,9|1,Cho,Dee,3|2,Ana,Cho,2|2,Ben,Dee,9", DOUBLES),
    ("Players,Winners|Ana & Ben vs Cho & Dee,Ana & Ben|Ana & Cho vs Ben & Dee,Ben & Dee", DOUBLES),
    ("Winners,Losers|Ana + Ben,Cho + Dee|Ben + Dee,Ana + Cho", DOUBLES),
    ("승자1,승자2,패자1,패자2|Ana,Ben,Cho,Dee|Ben,Dee,Ana,Cho", DOUBLES),
    ("Winner,Winner partner,Loser,Loser partner|Ana,Ben,Cho,Dee|Ben,Dee,Ana,Cho", DOUBLES),
    ("Loser A,Loser B,Winner A,Winner B|Cho,Dee,Ana,Ben|Ana,Cho,Ben,Dee", DOUBLES),
    ("Winner,Partner,Loser,Partner|Ana,Ben,Cho,Dee|Ben,Dee,Ana,Cho", DOUBLES),
    (
        "Match,Team,Player 1,Player 2,Score|1,Red,Ana,Ben,10|1,Blue,Cho,Dee,4"
        "|2,Red,Ana,Cho,6|2,Blue,Ben,Dee,10",
        DOUBLES,
    ),
    ("Home team,Home player,Away team,Away player,Score|Ajax,Ana,Porto,Ben,2-1", "Ana > Ben"),
    ("이름,Ana,Ben,Cho,승,패|Ana,,승,패,1,1|Ben,패,,,0,1|Cho,승,,,1,0", "Ana > Ben / Cho > Ana"),
    ("Home,Away,Result|Ana,Ben,H|Ben,Cho,D|Ana,Cho,A", DUELS),
    ('Player 1,Player 2,Score|Ana,Ben,"11-0, 9-11, 9-11"|Ana,Cho,6:4 6:0', "Ben > Ana / Ana > Cho"),
    (
        "Match,Player,Score,Joined|1,Ana,30,2020-01-05|1,Ben,20,2020-01-05|1,Cho,25,2021-04-20",
        "Ana > Cho > Ben",
    ),
    ("Winner,Loser 1,Loser 2|Ana,Ben,Cho", "Ana > Ben = Cho"),
    ("1st,2nd|Ana & Ben,Cho", "Ana = Ben > Cho"),
    (
        "Game,Name,Side,Result|1,Ana,X,Win|1,Ben,X,Win|1,Cho,Y,Loss|1,Dee,Y,Loss"
        "|2,Ana,X,L|2,Ben,Y,W|2,Cho,X,L|2,Dee,Y,",
        DOUBLES,
    ),
    ("match,player,team,won|1,Ana,,FALSE|1,Ben,,FALSE|2,Ana,1,TRUE|2,Ben,1,TRUE", "lost / Ana+Ben"),
    ("race,driver,team,pos|1,Ana,Red,1|1,Ben,Blue,2|1,Cho,Red,3", "Ana > Ben > Cho"),
    ("White,Black,Result|Ana,Ben,1–0|Ben,Cho,0.5-0.5|Ana,Cho,0 - 1", DUELS),  # noqa: RUF001
    ("백,결과,흑|Ana,1:0,Ben|Ben,½:½,Cho|Ana,0:1,Cho", DUELS),
    ("Player 1,Player 2,Result|Ana,Ben,Ana|Ben,Cho,draw|Ana,Cho,Cho", DUELS),
    ("Player,Opponent,Result|Ana,Ben,W|Ben,Cho,D|Ana,Cho,L", DUELS),
    (
        "Round,Player,Opponent,Score|1,Ana,Ben,9|1,Ben,Ana,3|1,Cho,Dee,2|1,Dee,Cho,7",
        "Ana > Ben / Dee > Cho",
    ),
    ("Home,Away,HG,AG|Ana,Ben,3,0|Ben,Cho,1,1|Ana,Cho,0,2", DUELS),
    ("Winner,Loser,Was it a tie?|Ana,Ben,no|Ben,Cho,yes|Cho,Ana,no", DUELS),
    ("승자,패자,무승부|Ana,Ben,|Ben,Cho,O|Cho,Ana,", DUELS),
    ("Winner,Loser,Notes|Ana,Ben,close|Ben,Cho,Draw|Cho,Ana,", DUELS),
    ("match,player,result|1,Ana,승|1,Ben,패|2,Ben,무|2,Cho,무|3,Cho,승|3,Ana,패", DUELS),
    ("Game,Ana,Ben,Cho|1,W,L,|2,,D,D|3,L,,W", DUELS),
    (
        ",Ana,Ben,Cho,Total|Ana,X,1,0,1|Ben,0,X,½,0.5|Cho,1,½,X,1.5",
        "Ana > Ben / Cho > Ana / Ben = Cho",
    ),
    ("No,Name,1,2,3|1,Ana,*,1,0|2,Ben,0,*,=|3,Cho,1,=,*", "Ana > Ben / Cho > Ana / Ben = Cho"),
    ("Player,Ana,Ben,Cho|Ana,,11-7,3-11|Ben,,,5-5|Cho,,,", "Ana > Ben / Cho > Ana / Ben = Cho"),
    ("Player,Ana,Ben|Ana,-,2-1|Ben,3-0,-", "Ana > Ben / Ben > Ana"),
    ("Player,Ana,Ben|Ana,-,21|Ben,17,-", "Ana > Ben"),
    (
        "Date,Who,Ana,Ben,Cho|2026-06-01,Ana; Ben,12,9,0|2026-06-08,Ben; Cho,0,0,22",
        "Ana > Ben / Cho > Ben",
    ),
    ("참가자,승자,Ana,Ben,Cho|Ana/Ben/Cho,Ben,30,50,40", "Ben > Cho > Ana"),
    (
        "날짜,가온,나래,다솜|2026-03-05,30,결,10|2026-03-12,결,결석,불참|2026-03-19,X,9,41",
        "가온 > 다솜 / 다솜 > 나래",
    ),
    ("경기,이름,점수|1,가온,30|1,나래,결|1,다솜,10", "가온 > 다솜"),
    (
        "match,player,score|1,Ana,-£12.50|1,Ben,£-2|1,Cho,(£30.00)|1,Dee,+$5",
        "Dee > Ben > Ana > Cho",
    ),
    (
        "Date,Ana,Ben|2026-01-09,44,31|2026-01-10,44,31|not sure,50,52",
        "Ana > Ben / Ana > Ben / Ben > Ana",
    ),
    (
        "Dealer,Player 1,Score 1,Player 2,Score 2|Ben,Ana,9,Ben,3|Ana,Ana,1,Cho,8",
        "Ana > Ben / Cho > Ana",
    ),
    (
        "Player 1,Deck 1,Player 2,Deck 2,Winner|Ana,Elf,Ben,Orc,Ana|Ana,Orc,Cho,Elf,Cho",
        "Ana > Ben / Cho > Ana",
    ),
    ('match,player,score|1,"Smith, Anna",9|1,"Smith, Ben",3', "Smith, Anna > Smith, Ben"),
    (
        "match,player,seat,turns,score|1,Ana,1,9,5|1,Ben,2,9,8|2,Ana,2,7,6|2,Ben,1,7,3",
        "Ben > Ana / Ana > Ben",
    ),
    ("Week,Player,Score|1,Ana,9|1,Ben,3|2,Ana,1|2,Ben,8", "Ana > Ben / Ben > Ana"),
]

# Each is a sheet, what its question says, the answer as flags, and what is then read.
ASKED = [
    (
        "Player,Score|Ana,9|Ben,3|Ana,1|Cho,8",
        "--rows-per-match",
        "--rows-per-match 2",
        "Ana > Ben / Cho > Ana",
    ),
    (
        "Ana,Ben|Cho,Ana",
        "who played",
        "--column A=finisher:1 --column B=finisher:2",
        "Ana > Ben / Cho > Ana",
    ),
    (
        "Ana,Ben|Cho,Dee",
        "who played",
        "--no-header --column A=finisher:1 --column B=finisher:2",
        "Ana > Ben / Cho > Dee",
    ),
    (
        "1,Ana,9|1,Ben,3|2,Ana,1|2,Cho,8",
        "who played",
        "--match-column A --player-column B --score-column C",
        "Ana > Ben / Cho > Ana",
    ),
    (
        f"Player 1,Player 2,Player 3,Player 4,Score 1,Score 2|{_SCORED}",
        "results were not found",
        "--seat A,E --seat B,E --seat C,F --seat D,F",
        DOUBLES,
    ),
    (
        f"eins,zwei,drei,vier,wir,sie|{_SCORED}",
        "players may be in this column",
        "--column A=player:we --column B=player:we --column wir=score:we "
        "--column C=player:they --column D=player:they --column sie=score:they",
        DOUBLES,
    ),
    (
        "Player 1,Player 2,Dritter,Winner|Ana,Ben,Cho,Ana|Cho,Ben,Ana,Ben",
        "--column Dritter=player",
        "--column Dritter=player",
        "Ana > Ben = Cho / Ben > Ana = Cho",
    ),
    (
        "match,player,Punkte,winner|1,Ana,30,1|1,Ben,10,0|1,Cho,20,0|2,Ana,15,0|2,Ben,40,1|2,Cho,9,0",
        "--column Punkte=score",
        "--column Punkte=score",
        "Ana > Cho > Ben / Ben > Ana > Cho",
    ),
    (
        "Ana Score,Ben Score,Cho|30,20,25|10,31,20",
        "--column Cho=results",
        "--column Cho=results",
        "Ana > Cho > Ben / Ben > Cho > Ana",
    ),
    (
        "match,player,score|1,Salt & Pepper,9|1,Ben,3|1,Cho,2",
        "may be a pair",
        "--column player=player",
        "Salt & Pepper > Ben > Cho",
    ),
    (
        "Home,Away|10,6|4,10",
        "may be no player",
        "--player-columns Home,Away",
        "Home > Away / Away > Home",
    ),
    (
        "Race,Ana,Ben|1,2,7|2,1,12|3,5,3|4,1,4",
        "may be places",
        "--order-by place --renumber",
        "Ana > Ben / Ana > Ben / Ben > Ana / Ana > Ben",
    ),
    (
        "match,player,result|1,Ana,2|1,Ben,1|1,Cho,3",
        "may be places",
        "--order-by place",
        "Ben > Ana > Cho",
    ),
    (
        "match,player,place,winner|1,Ana,1,1|1,Ben,2,0|2,Ana,1,1|2,Ben,2,0|3,Ana,1,0|3,Ben,2,1",
        "Row 6: This match's order contradicts",
        "--order-by score",
        "Ana > Ben / Ana > Ben / Ben > Ana",
    ),
    ("Ana,Ben,Draw|30,20,yes", "contradicts", "--order-by score", "Ana > Ben"),
    (
        "match,player,place|0,Ana,0|0,Ana,0|1,Ana,2|1,Ben,1",
        "0 is not a place",
        "--leave-out",
        "Ben > Ana",
    ),
    (
        "Player,Catan,Azul|Ana,10,50|Ben,7,61",
        "results were not found",
        "--column B=one_match --column C=one_match",
        "Ana > Ben / Ben > Ana",
    ),
    (
        "Player,Azul,Catan,Brass|Ana,,20,30|Ben,15,,8|Cho,12,7,",
        "results were not found",
        "--column B=one_match --column C=one_match --column D=one_match",
        "Ben > Cho / Ana > Cho / Ana > Ben",
    ),
    (
        "Winner,Second,Last|Ana,Ben,Cho",
        "Last=finisher:3",
        "--column Last=finisher:3",
        "Ana > Ben > Cho",
    ),
    (
        "Date,Ana,Ben,Cho|2026-03-01,54,61,0|2026-03-02,0,48,70",
        "A 0 may mean",
        "--zero absent",
        "Ben > Ana / Cho > Ben",
    ),
    (
        "Ana,Ben,Cho|54,61,0|41,48,70",
        "A 0 may",
        "--zero score",
        "Ben > Ana > Cho / Cho > Ben > Ana",
    ),
    (
        "Player 1,Player 2,Score,Set 2,Set 3|Ana,Ben,11-7,5-11,4-11|Cho,Ben,11-7,11-9,",
        "'Set 2=outcome'",
        "--column D=outcome --column E=outcome",
        "Ben > Ana / Cho > Ben",
    ),
    (
        'Match,Player,Score|1,"James, Ann",10|1,"Ng, Bo",8|2,"Smith, James",1|2,"Ng, Bo",8',
        "James, Ann may be a pair",
        "--column Player=player",
        "James, Ann > Ng, Bo / Ng, Bo > Smith, James",
    ),
    (
        "Player,Opponent,Result|Ana,Ben,W|Ben,Ana,L|Ana,Dee,W|Cho,Dee,W",
        "may have two rows",
        "--column Opponent=player",
        "Ana > Ben / Ana > Ben / Ana > Dee / Cho > Dee",
    ),
    (
        "Match,Player,Team,Winner|1,Ana,Sales,x|1,Ben,Sales,|1,Cho,Dev,|1,Dee,Dev,",
        "Team=side",
        "--column Team=ignore",
        "Ana > Ben = Cho = Dee",
    ),
    ("name1,name2,result|Ana,Ben,W|Ben,Cho,D|Ana,Cho,L", "=winner:1", "--column C=winner:1", DUELS),
    (
        "Match,Player,Score|1,Ana,10|1,Ben,8|7,Dee,9|12,Ana,3|12,Ben,40",
        "only one player",
        "--leave-out",
        "Ana > Ben / Ben > Ana",
    ),
]

# No flag makes these right, and the message offers none.
REFUSED = [
    ("match,player,place|7,Ana,1|7,Ben,2|88,Cho,1|8,Ben,2|8,Ana,2", "Row 4: This may belong"),
    ("match,player,score|1,Ana,9|l,Ben,30|1,Cho,2", "Row 3: This may belong"),
    ("match,player,score|7,Ana,9|7,Ben,3|88,Cho,30|8,Ben,2|8,Ana,1", "Row 4: This may belong"),
    ("match,player,result|2,Ana,W|2,Ben,L|33,Cho,W|3,Ben,L|3,Ana,L", "Row 4: This may belong"),
    ("match,player,place|1,Ana,0|1,Ben,1|2,Ben,0|2,Ana,1", "Count them from 1"),
    ("Name,Played,Won,Points|Ana,6,3,31|Ben,5,2,24||Kitty,,,60|Fund,,,25", "look like totals"),
    ("Season,Game,Player,Plays,Points|2026,Azul,Ana,6,31|2026,Azul,Ben,5,24", "look like totals"),
    ("No,Name,Rd1,Rd2,Total|1,Ana,W2,D3,1.5|2,Ben,L1,W3,1|3,Cho,L2,D1,0.5", "look like totals"),
    ("match,player,score|1,Ana,9|1,#REF!,3", "error in a formula"),
]


def rows_of(sheet):
    return list(csv.reader(sheet.split("|")))


def savings(sheet):
    rows = rows_of(sheet)
    yield as_csv(rows)
    yield as_csv([["Spring league"], [], *rows], "utf-8-sig", delimiter=";")
    yield as_csv([["Kept by the club", "since 2019"], [], *rows], "utf-16", delimiter="\t")
    yield as_xlsx(
        Results=[[f"'{cell}" if cell == "=" else cell or None for cell in row] for row in rows]
    )


def flags_in(text):
    flags, words = {}, shlex.split(text)
    for name, value in zip(words, [*words[1:], "--"], strict=True):
        if name in ("--column", "--seat"):
            flags.setdefault(name[2:], []).append(value)
        elif name.startswith("--"):
            flags[name[2:].replace("-", "_")] = value[:2] == "--" or (
                int(value) if value.isdigit() else value
            )
    return flags


@pytest.mark.parametrize(("sheet", "expected"), READ)
def test_it_is_read_unasked_however_it_was_saved(sheet, expected):
    for data in savings(sheet):
        assert in_brief(read(data).matches) == expected, data


@pytest.mark.parametrize(("sheet", "says", "answer", "expected"), ASKED)
def test_it_is_asked_about_and_the_answer_is_obeyed(sheet, says, answer, expected):
    data = as_csv(rows_of(sheet))

    assert says in str(problems(data)[0])
    assert in_brief(read(data, **flags_in(answer)).matches) == expected


@pytest.mark.parametrize(("sheet", "says"), REFUSED)
def test_no_flag_makes_a_wrong_table_of_it(sheet, says):
    first = str(problems(as_csv(rows_of(sheet)), leave_out=True, renumber=True)[0])

    assert says in first
    assert "--" not in first


@pytest.mark.parametrize(
    "sheet",
    [
        "Winner,Loser,Score (winner),Score (loser)|Ana,Ben,11,9",
        "Winner,Loser,Losing score,Winning score|Ana,Ben,9,11",
        "Loser,Winner,W pts,L pts|Ben,Ana,11,9",
        "Winner,Loser,Score,Score|Ana,Ben,11,9",
        "Winner,Score,Loser,Score|Ana,11,Ben,9",
        "Winner,Loser,Score|Ana,Ben,9-11",
        "승자,패자,승자 점수,패자 점수|Ana,Ben,11,9",
    ],
)
def test_the_winner_and_the_loser_each_get_their_own_score(sheet):
    [match] = read(as_csv(rows_of(sheet))).matches

    assert {entry.name: (entry.place, entry.score) for entry in match.entries} == {
        "Ana": (1, 11),
        "Ben": (2, 9),
    }
