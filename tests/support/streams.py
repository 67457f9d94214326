"""Reading a stream of server-sent events."""

import json


def next_message(stream, kind):
    for chunk in stream.response:
        head, _, data = chunk.decode().partition("\ndata: ")
        if head.startswith(kind):
            return head, json.loads(data)
    return None
