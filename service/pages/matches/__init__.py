"""The pages that score, replay, dispute and mend a match."""
