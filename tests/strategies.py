"""Hypothesis strategies for input that is nearly right."""

from copy import deepcopy

from hypothesis import strategies as st

_AWKWARD = [0, 1, 2, -1, 1.5, 2**53, 10**30, "", " ", "?", "Ana", "start", "\ud800", "\0", "{x}"]

json_values = st.recursive(
    st.sampled_from(_AWKWARD) | st.none() | st.booleans() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


def _slots(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from _slots(node[key])


@st.composite
def damaged(draw, document):
    """With a few values removed, moved from elsewhere in it, or replaced by anything at all."""
    document = deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        if not (slots := list(_slots(document))):
            break
        holder, key = slots[draw(st.integers(0, len(slots) - 1))]
        source, source_key = slots[draw(st.integers(0, len(slots) - 1))]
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
