"""How large a results file may be."""

from events.messages import Message, say
from service.importing.files.model import BadFile, Problem

FILE_BYTES = 32 * 1024 * 1024
UNPACKED_BYTES = 128 * 1024 * 1024
ROWS = 200_000
COLUMNS = 500
CELLS = 5_000_000
PLAYERS_A_MATCH = 200


def past(what: Message | str) -> BadFile:
    cause = say("The file is over the limit of {limit}. Split it.", limit=what)
    return BadFile([Problem("", cause)], past_limit=True)


def too_wide() -> BadFile:
    return past(say("{columns} columns and {cells} cells", columns=COLUMNS, cells=f"{CELLS:,}"))


def too_long() -> BadFile:
    return past(say("{rows} rows", rows=f"{ROWS:,}"))


def has_entities() -> BadFile:
    return BadFile.because(
        say("The file declares XML entities, which are refused. Export it again.")
    )
