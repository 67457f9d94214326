"""Hypothesis strategies for input that is nearly right."""

from copy import deepcopy

from hypothesis import strategies as st

AWKWARD = [0, 1, 2, -1, 1.5, 2**53, 10**30, "", " ", "?", "Ana", "start", "\ud800", "\0", "{x}"]

json_values = st.recursive(
    st.sampled_from(AWKWARD) | st.none() | st.booleans() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


def slots(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from slots(node[key])


@st.composite
def damaged(draw, document):
    """With a few values removed, moved from elsewhere in it, or replaced by anything at all."""
    document = deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        if not (places := list(slots(document))):
            break
        holder, key = places[draw(st.integers(0, len(places) - 1))]
        source, source_key = places[draw(st.integers(0, len(places) - 1))]
        borrowed = deepcopy(source[source_key])
        match draw(st.sampled_from(["remove", "borrow", "add", "replace"])):
            case "remove":
                del holder[key]
            case "add" if isinstance(holder, dict):
                holder[str(source_key)] = borrowed
            case "replace":
                holder[key] = draw(json_values)
            case _:
                holder[key] = borrowed
    return document
