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
        "Name the columns under “If the file is read wrongly”."
    ),
    "Nothing tells this day's tables apart": say(
        "Nothing tells this day's tables apart. Add a match or table column, "
        "or name it under “If the file is read wrongly”."
    ),
    "This match has over {limit} players": say(
        "This match has over {limit} players. Add a match column, "
        "or name it under “If the file is read wrongly”."
    ),
    "{name} is twice in the match": say(
        "{name} is twice in the match that begins here. "
        "Give namesakes different names, or give each match its own number."
    ),
    "Several sheets may hold results": say(
        "Several sheets may hold results: {names}. Type the ones that do under “Sheet”."
    ),
    "The cells were read as scores": say(
        "The cells were read as scores, but could be places. If so, set “A match is decided by”."
    ),
    "The places contradict the winners": say(
        "The places contradict the winners or scores in {count} of {total} matches, "
        "so they may be the turn order. Set “A match is decided by”."
    ),
    "{value} can be read as {dates}": say(
        "{value} can be read as {dates}, and the file's other dates do not decide. "
        "Choose the order of a date under “If the file is read wrongly”."
    ),
    "{value} may have a decimal mark": say(
        "{value} may have a decimal mark or a thousands mark. Set “Decimal mark”."
    ),
}


@cache
def for_a_page(template: str) -> str:
    plain = (text for beginning, text in ON_A_PAGE.items() if template.startswith(beginning))
    return next((text.template for text in plain), template)
