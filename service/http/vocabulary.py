"""What the words of logs and settings are called on a page. Each game adds its own."""

from events.games import GAMES
from events.messages import Message, say

_SHARED: dict[str, Message] = {
    "Unnamed game": say("Unnamed game"),
    # Statuses
    "playing": say("Playing"),
    "finished": say("Finished"),
    "annulled": say("Annulled"),
    "broken": say("Broken"),
    "upheld": say("Upheld"),
    "rejected": say("Rejected"),
    "uphold": say("Uphold"),
    "reject": say("Reject"),
    "evidence": say("Needs evidence"),
    # Roles, and ways in
    "viewer": say("Viewer"),
    "scorer": say("Scorer"),
    "referee": say("Referee"),
    "organiser": say("Organiser"),
    "api": say("API token"),
    "invitation": say("Invitation"),
    "member": say("Signed in"),
    "table": say("Table link"),
    # Events
    "start": say("Start"),
    "stop": say("Time called"),
    "result": say("Result"),
    "undo": say("Undo"),
    "dispute": say("Dispute"),
    "ruling": say("Ruling"),
    "moves": say("Every move"),
    "summary": say("Summary"),
    "Score": say("Score"),
    # Tournaments
    "mixed": say("Mixed"),
    "swiss": say("Swiss, by standing"),
    "seated": say("Seated"),
    "submitted": say("Submitted"),
    "confirmed": say("Confirmed"),
    "disputed": say("Disputed"),
    "entry": say("Entered"),
    "check_in": say("Checked in"),
    "late_entry": say("Late entry"),
    "no_show": say("No-show"),
    "withdrawal": say("Withdrawal"),
    "substitution": say("Substitution"),
    "disqualification": say("Disqualification"),
    "table_size": say("Players at a table"),
    "cut": say("Players in the final"),
    # Leagues
    "provisional": say("Provisional"),
    "official": say("Official"),
    "played": say("Played"),
    "wins": say("Wins"),
    "countback": say("Countback"),
    "countback:3": say("Countback to third place"),
    "score": say("Total score"),
    "head-to-head": say("Head to head"),
    "opponents": say("Opponents' strength"),
    "split": say("Share the points"),
    "full": say("Each gets the better place's points"),
    "match": say("Match"),
    "date": say("Date"),
    "game": say("Game"),
    "player": say("Player"),
    "place": say("Place"),
    "winner": say("Winner"),
}

WORDS = {name: text for game in GAMES for name, text in game.words.items()} | _SHARED
