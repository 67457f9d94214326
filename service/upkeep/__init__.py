"""Looking after an installation: checking it, erasing, backing up, and moving a club."""
