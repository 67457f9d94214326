"""The use cases, and the API, the pages and the command line that offer them."""
