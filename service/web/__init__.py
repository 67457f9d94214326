"""What the API and the pages share: problems, bodies, files and language."""
