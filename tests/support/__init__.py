"""What the tests share. No test imports another test, or a conftest."""
