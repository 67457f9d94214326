"""The pages of a dealt table."""
