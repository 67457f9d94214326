"""What a page says in place of a message that names a flag, a header, a token or a JSON field."""

from functools import cache

from events.messages import say

# Each is found by how the message begins. It may use any of that message's parameters.
ON_A_PAGE = {
    "This needs a valid token": say("You are not signed in. Sign in, and try again."),
    "Only a referee may send a ruling": say("Only a referee may make a ruling."),
    "If that is what happened": say("If that is what happened, record it on the scoring page."),
    "Tablelog failed": say("Tablelog failed, and its log has the cause. Try again."),
    "Send a Content-Length": say("This arrived only in part. Send it again."),
    "Several players are called {name}. Say which, by": say(
        "Several players are called {name}. Pick the one that you mean from the list."
    ),
    "Several players are called {name}. Say which:": say(
        "Several players are called {name}. Pick the one that you mean from the list."
    ),
    "This id is already stored": say("This was already sent with other content. Reload the page."),
    "Another penalty or bonus has this id": say(
        "This was already sent with other content. Reload the page."
    ),
    "This club has no such token": say("That was already revoked. Reload the page."),
    "This club has no match with that id": say("This club has no such match."),
    "The log no longer begins": say(
        "The record is older than what was signed. Tell whoever looks after Tablelog."
    ),
    "The match is at event {count}": say("The match has changed. Reload the page, and look again."),
    "The match has changed since you saw it. Look again, and": say(
        "Someone else has changed this match. See how it stands now, before you save again."
    ),
    "Who signed it: the key was not pinned": say(
        "Who signed it. Give the club's key, from beside the seal, to prove that too."
    ),
    "The bundle has no proof from size": say(
        "This bundle cannot be held to that seal. Scan the seal's QR code to get one that can."
    ),
    "A claim needs player or hands": say("Choose who took the totem."),
    "Only a duel has against or shares": say("Only a duel has losers. Clear them, or choose Duel."),
    "A result needs places or scores": say("Give the places, or the scores."),
    "A change has replace and with": say("Say what the record should be."),
    "a claim in a summary needs": say("a claim needs who took the totem, and how it was scored"),
    "an unreadable card hides": say(
        "an unreadable card hides whether {player} matched {others}. Say how the grab was scored"
    ),
    "{player} both won and lost": say("{player} both won and lost the duel. Correct the losers"),
    "{player} won a duel against nobody": say("{player} won a duel against nobody. Name the loser"),
    "the power of {card} is {power}, which takes": say(
        "the power of {card} is {power}, and what was entered does not fit it"
    ),
    "No table of results was recognised": say(
        "No table of results was recognised under these headings: {headers}. "
        "Say what each column holds, in the list above it."
    ),
    "The players and their results were found": say(
        "The players and their results were found, but nothing tells the matches apart. "
        "Put a blank line between them, or set the column that does to “Match number”."
    ),
    "The players were found, but": say(
        "The players were found, but not their results. "
        "Set that column to “Place”, “Score” or “Winner”."
    ),
    "The results were found, but": say(
        "The results were found, but not who played. Set that column to “Player”."
    ),
    "Nothing tells this day's tables apart": say(
        "Nothing tells this day's tables apart. "
        "Add a column that does, or set it to “Match number”."
    ),
    "This match has over {limit} players": say(
        "This match has over {limit} players. "
        "Add a column that tells the matches apart, or set it to “Match number”."
    ),
    "This column has results, but no name": say(
        "This column has results, but no name. Give it one, or set it to “Not read”."
    ),
    "{name} holds numbers, but": say(
        "{name} holds numbers, but is not named like a match. "
        "Set it to “One match's results”, or to “Not read”."
    ),
    "{name} may be worked out": say(
        "{name} may be worked out from the other columns, and be no player. "
        "Set it to “Not read”, or to “One player's results”."
    ),
    "The club's signing key is missing": say(
        "The club's signing key is missing. Tell whoever looks after Tablelog."
    ),
    "This worker's data folder": say(
        "The club's signing key is missing. Tell whoever looks after Tablelog."
    ),
    "Rows are hidden": say("Rows are hidden, beginning with this one: {count}. Set “Hidden rows”."),
    "As last time, it is read with": say("It is read with the choices that were made last time."),
    "The workbook has a new sheet": say(
        "The workbook has a new sheet of results. Tick the ones to read, and preview it again."
    ),
    "The lowest score won this match": say(
        "The lowest score won this match when it was imported, and now the highest would. "
        "Set “The best score is”."
    ),
    "This table has no header": say(
        "This table has no header. Add a first row that names each column."
    ),
    "This would be left out": say(
        "This would be left out: {why}. "
        "Mend it, or tick “Leave out matches with one player or no result”."
    ),
    "Winners have the lowest score in": say(
        "Winners have the lowest score in {low} matches, and the highest in {high}. "
        "Set “The best score is”."
    ),
    "{value} has no year": say("{value} has no year. Fill in “Year of the first date”."),
    "This match was mended by hand, and": say(
        "This match was mended by hand, and the file now differs. "
        "Choose which stands, under “What will change”."
    ),
    "{place}: This match was imported before": say(
        "{place}: This match was imported before with another result, which stands. "
        "To change it, choose “Make the league agree with the file”."
    ),
    "Matches that this file had before": say(
        "Matches that this file had before, and no longer has: {count}. They still count, so "
        "one that you corrected counts twice."
    ),
    "This looks like a new version of": say("This looks like a new version of {name}."),
    "{name} is twice in the match": say(
        "{name} is twice in the match that begins here. "
        "Give namesakes different names, or give each match its own number."
    ),
    "Several sheets may hold results": say(
        "Several sheets may hold results: {names}. Tick the ones that do."
    ),
    "The numbers of each match run": say(
        "The numbers of each match run from 1 up, so they may be places and not scores. "
        "Set “A match is decided by”."
    ),
    "The places contradict the winners": say(
        "The places contradict the winners or scores in {count} of {total} matches, "
        "so they may be the turn order. Set “A match is decided by”."
    ),
    "{value} can be read as {dates}": say(
        "{value} can be read as {dates}, and the file's other dates do not decide. "
        "Set “Order of a date”."
    ),
    "{value} may have a decimal mark": say(
        "{value} may have a decimal mark or a thousands mark. Set “Decimal mark”."
    ),
}


@cache
def for_a_page(template: str) -> str:
    plain = (text for beginning, text in ON_A_PAGE.items() if template.startswith(beginning))
    return next((text.template for text in plain), template)
