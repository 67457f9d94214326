"""Looking after an installation: its clubs, its backups and its demo."""
