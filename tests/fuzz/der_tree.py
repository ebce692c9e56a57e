"""DER as nested lists, so that one element can change while the lengths around it stay right."""

from contextlib import suppress

SEQUENCE, OCTETS = 0x30, 0x04


def element(tag, *parts):
    body = b"".join(parts)
    size = len(body).to_bytes(max(1, (len(body).bit_length() + 7) // 8), "big")
    return bytes([tag]) + (bytes([0x80 + len(size)]) if len(body) > 127 else b"") + size + body


def parse(data, depth=0):
    """A list of [tag, bytes or such a list]. Raises ValueError."""
    nodes = []
    while data:
        tag, size = data[:2]
        start = 2 + (size - 0x80 if size > 0x80 else 0)
        end = start + (int.from_bytes(data[2:start], "big") if size > 0x80 else size)
        if end > len(data):
            raise ValueError
        body, data = data[start:end], data[end:]
        if (tag & 0x20 or tag == OCTETS) and depth < 20:
            with suppress(ValueError):
                body = parse(body, depth + 1) or body
        nodes.append([tag, body])
    return nodes


def encode(nodes):
    return b"".join(element(tag, _flat(body)) for tag, body in nodes)


def _flat(body):
    return body if isinstance(body, bytes) else encode(body)


def _places(nodes):
    for index, (_, body) in enumerate(nodes):
        yield nodes, index
        if not isinstance(body, bytes):
            yield from _places(body)


def mutated(data, chance, mutate_bytes):
    """With one element retagged, dropped, doubled, replaced by another, wrapped or changed."""
    nodes = parse(data)
    places = list(_places(nodes))
    if not places:
        raise ValueError
    (siblings, index), (others, other) = chance.choice(places), chance.choice(places)
    tag, body = siblings[index]
    changed = [[tag, mutate_bytes(_flat(body))]]
    siblings[index : index + 1] = chance.choice(
        [
            [[chance.choice([chance.randrange(32), chance.randrange(256)]), body]],
            [],
            [[tag, body]] * 2,
            [[others[other][0], _flat(others[other][1])]],
            [[SEQUENCE, [[tag, body]]]],
            [[tag, b""]],
            *[changed] * 5,
        ]
    )
    return encode(nodes)
