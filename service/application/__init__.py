"""One use case for each action. It holds who may do it, what it takes, and its transaction.

The API, the pages and the command line parse what they are sent, call a use case, and render.
"""
