"""The pages of leagues, seasons, circuits and imports."""
