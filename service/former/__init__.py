"""Released functions and classes that Tablelog no longer uses. `events.former` leads here."""
