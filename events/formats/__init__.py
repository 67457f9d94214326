"""Events and reports as bytes: in files, over HTTP, and in the stored log."""
