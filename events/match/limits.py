"""How much one match may hold. Together these bound the time that any replay can take."""

PLAY_EVENTS = 5_000
UNDOS_AND_DISPUTES = 200
# Rulings and what they insert are counted apart, so that a referee is never locked out.
RULINGS = 100
INSERTED_EVENTS = 5_000
AMENDMENTS = 20
EVENTS = PLAY_EVENTS + UNDOS_AND_DISPUTES + RULINGS + 1  # The one more is a reveal.

EVENT_BYTES = 64 * 1024
FILE_BYTES = 8 * 1024 * 1024
NESTING = 16
BAD_LINES_NAMED = 100
NAME_CHARACTERS = 100
TEXT_CHARACTERS = 2_000
