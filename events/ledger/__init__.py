"""The proof that a log was not altered: its Merkle tree, signed checkpoints and bundles."""
