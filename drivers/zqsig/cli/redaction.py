"""Keeps a key that was given in place of a file's name out of the error that repeats the name."""

import re

_HIDDEN = "[what looks like a key's own text: name a file that holds it, or - for standard input]"
_ARMOURED = re.compile(r"-*BEGIN [A-Z0-9 ]*PRIVATE KEY(.*END [A-Z0-9 ]*KEY-*|.*)", re.S)
_HEX = r"(?:(?:0x)?[0-9a-fA-F]{2}[:, ]*){32,}"
# With any short last line, after a line end that Typer may have escaped.
_BASE64 = r"[\w+/=-]{43,}(?:[\\\r\n]+[\w+/=-]+| [\w+/=-]+(?=\)))*"
_SPELLED = re.compile(f"{_BASE64}|{_HEX}", re.A)


def without_keys(message: str) -> str:
    return _SPELLED.sub(_hidden_unless_a_path, _ARMOURED.sub(_HIDDEN, message))


def _hidden_unless_a_path(match: re.Match[str]) -> str:
    """Of random base64, 41% is capitals and 16% digits. A long path has far fewer."""
    run = match[0]
    capitals, digits = sum(map(str.isupper, run)), sum(map(str.isdigit, run))
    is_random = capitals >= len(run) // 10 and capitals + digits >= len(run) // 4
    return _HIDDEN if is_random or re.search(_HEX, run) else run
