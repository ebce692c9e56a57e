"""Reads catalogue/*.txt. docs/testing.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CATALOGUE = Path(__file__).with_name("catalogue")

# What each verb puts in place of its text.
_FORMS = {
    "never": "(0 && ({}))",
    "always": "(1 || ({}))",
    "ignore": "((void)({}), ZQSIG_OK)",
    "drop": "",
    "less": "(({}) - 1)",
    "more": "(({}) + 1)",
}


class CatalogueError(Exception):
    pass


@dataclass(frozen=True)
class Edit:
    file: str
    span: range
    replacement: str


@dataclass(frozen=True)
class Tests:
    ids: tuple[str, ...]
    hosted: bool  # they call the library inside the Python package


@dataclass
class Mutant:
    name: str  # begins with that of its catalogue
    edits: list[Edit]
    tests: Tests


@dataclass
class Catalogue:
    mutants: list[Mutant] = field(default_factory=list)
    # Checks that are listed with a reason, and not mutated.
    spared: list[tuple[str, Edit]] = field(default_factory=list)
    # For each file, the functions that are no part of a verifier.
    outside: dict[str, list[range]] = field(default_factory=dict)


def function(source: str, name: str) -> range:
    """Where a function of C or C++ stands, or a paragraph of assembly."""
    in_c = rf"^\w[^;=\n]*\b{name}\([^;{{]*\{{.*?^\}}"
    in_assembly = rf"^ *(?:function|begin|\.macro) {name}\b.*?(?=\n\n)"
    found = list(re.finditer(f"{in_c}|{in_assembly}", source, re.M | re.S))
    if len(found) != 1:
        raise CatalogueError(f"{name} is defined {len(found)} times")
    return range(*found[0].span())


def locate(source: str, scope: range, text: str) -> range:
    """White space matches any. Backquotes pick out a part, and the rest is its context."""
    parts = text.split("`") if "`" in text else ["", text, ""]
    before, part, after = (r"\s+".join(map(re.escape, piece.split(" "))) for piece in parts)
    found = list(re.compile(f"{before}({part}){after}").finditer(source, scope.start, scope.stop))
    if len(found) != 1:
        raise CatalogueError(f"{text!r} occurs {len(found)} times")
    return range(*found[0].span(1))


class _Reader:
    def __init__(self, catalogue: Catalogue, root: Path, group: str) -> None:
        self.catalogue, self.root, self.group = catalogue, root, group
        self.file, self.source, self.scope = "", "", range(0)
        self.tests, self.last_verb = Tests((), False), ""

    def take(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        if verb == "file":
            self.file, self.source = rest, (self.root / rest).read_text()
            self.scope = range(len(self.source))
            self.catalogue.outside.setdefault(rest, [])
        elif verb == "in":
            self.scope = function(self.source, rest)
        elif verb == "outside":
            self.catalogue.outside[self.file] += [function(self.source, n) for n in rest.split()]
        elif verb in ("by", "by-host"):
            earlier = self.tests if self.last_verb.startswith("by") else Tests((), False)
            self.tests = Tests((*earlier.ids, f"tests/{rest}"), earlier.hosted or verb != "by")
        elif verb == "spare":
            text, _reason = rest.split(" => ")
            span = locate(self.source, self.scope, text)
            self.catalogue.spared.append((self._name(span, rest), Edit(self.file, span, "")))
        elif verb == "and":
            ((name, edit),) = self._edits(rest)
            self.catalogue.mutants[-1].name += f", and {name.partition(' ')[2]}"
            self.catalogue.mutants[-1].edits.append(edit)
        else:
            self.catalogue.mutants += [Mutant(n, [e], self.tests) for n, e in self._edits(line)]
        self.last_verb = verb

    def _edits(self, line: str) -> Iterator[tuple[str, Edit]]:
        verb, _, text = line.partition(" ")
        if verb == "shift":
            yield from (*self._edits(f"less {text}"), *self._edits(f"more {text}"))
            return
        if verb == "change":
            text, form = text.replace("\\n", "\n").split(" => ")
        elif verb in _FORMS:
            form = _FORMS[verb]
        else:
            raise CatalogueError(f"{verb!r} means nothing here")
        if not self.tests.ids:
            raise CatalogueError("no test has been named")
        span = locate(self.source, self.scope, text)
        replacement = form.replace("{}", self.source[span.start : span.stop])
        yield self._name(span, line), Edit(self.file, span, replacement)

    def _name(self, span: range, entry: str) -> str:
        line = self.source.count("\n", 0, span.start) + 1
        return f"{self.group}: {'/'.join(Path(self.file).parts[-2:])}:{line}: {entry}"


def read(folder: Path = CATALOGUE, root: Path = ROOT) -> Catalogue:
    """Raises one CatalogueError for all the entries that do not fit the sources under `root`."""
    catalogue, problems = Catalogue(), []
    for path in sorted(folder.glob("*.txt")):
        reader = _Reader(catalogue, root, path.stem)
        for number, line in enumerate(map(str.strip, path.read_text().splitlines()), 1):
            try:
                if line and not line.startswith("#"):
                    reader.take(line)
            except (CatalogueError, OSError, ValueError) as error:
                problems.append(f"{path.name}:{number}: {error}")
    if problems:
        raise CatalogueError("\n".join(problems))
    return catalogue
