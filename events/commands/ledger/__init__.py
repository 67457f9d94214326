"""Storing each club's Merkle tree, and gathering bundles from the log."""
