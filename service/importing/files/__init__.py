"""Results files: the spreadsheets and app exports that clubs already have, and ours."""
