"""The pages of the laptop, its backups and the demo."""
