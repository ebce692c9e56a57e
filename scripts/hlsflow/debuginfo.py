"""What only the debug information knows: source lines, field names, and which bytes are bool."""

import os
import re
from dataclasses import replace
from pathlib import Path

from .errors import UnsupportedError
from .llvm import Leaf, Module, split


class DebugInfo:
    def __init__(self, module: Module) -> None:
        self._metadata = module.metadata

    def fields(self, name: str) -> dict[str, str]:
        pairs = re.findall(r'(\w+): ("[^"]*"|[^,)]+)', self._metadata[name])
        return {key: value.strip('"') for key, value in pairs}

    def items(self, name: str) -> list[str]:
        return split(self._metadata[name].removeprefix("distinct ")[2:-1])

    def line(self, name: str) -> str:
        """`file:line` of a location or a declaration."""
        entry = scope = self.fields(name)
        while "file" not in scope:
            scope = self.fields(scope["scope"])
        file = self.fields(scope["file"])
        path = os.path.relpath(Path(file["directory"], file["filename"]))
        return f"{path}:{entry.get('line', 0)}"

    def arguments(self, function: str) -> list[str]:
        """The declarations of a function's arguments, in order."""
        entries = (name for name, text in self._metadata.items() if f"scope: {function}," in text)
        found = {int(self.fields(name).get("arg", 0)): name for name in entries}
        return [found[position] for position in sorted(found) if position]

    def resolve(self, name: str) -> dict[str, str]:
        """A type without its aliases and qualifiers."""
        kind = self.fields(name)
        while kind.get("tag") in ("DW_TAG_typedef", "DW_TAG_const_type"):
            kind = self.fields(kind["baseType"])
        return kind

    def stream_payload(self, name: str) -> str | None:
        """T, if the type is hls::stream<T>&."""
        reference = self.resolve(name)
        if reference.get("tag") != "DW_TAG_reference_type":
            return None
        stream = self.resolve(reference["baseType"])
        if not stream.get("name", "").startswith("stream<"):
            return None
        if "templateParams" not in stream:  # clang describes only the templates that it needs
            raise UnsupportedError("this stream is neither read nor written")
        return self.fields(self.items(stream["templateParams"])[0])["type"]

    def leaves(self, name: str, path: str) -> list[Leaf]:
        """The scalars of a type in order of declaration, named from `path` down."""
        kind = self.resolve(name)
        tag, size = kind.get("tag"), int(kind.get("size", 0)) // 8
        if integer := re.fullmatch(r"ap_u?int<(\d+)>", kind.get("name", "")):
            return [Leaf(0, size, int(integer[1]), path)]
        if tag == "DW_TAG_enumeration_type" or re.search(
            "signed|boolean", kind.get("encoding", "")
        ):
            return [Leaf(0, size, 1 if kind.get("name") == "bool" else 8 * size, path)]
        if tag == "DW_TAG_array_type":
            paths = [path]
            for dimension in self.items(kind["elements"]):
                count = int(self.fields(dimension)["count"])
                paths = [f"{outer}[{index}]" for outer in paths for index in range(count)]
            element = self.leaves(kind["baseType"], "")
            return [
                replace(leaf, offset=leaf.offset + index * size // len(paths), name=at + leaf.name)
                for index, at in enumerate(paths)
                for leaf in element
            ]
        if tag in ("DW_TAG_structure_type", "DW_TAG_class_type"):
            members = map(self.fields, self.items(kind["elements"]))
            return [leaf for member in members for leaf in self._member_leaves(member, path)]
        raise UnsupportedError(f"{path or 'an array'} must hold only integers, arrays and structs")

    def _member_leaves(self, member: dict[str, str], path: str) -> list[Leaf]:
        flags = member.get("flags", "")
        if member.get("tag") not in ("DW_TAG_member", "DW_TAG_inheritance") or "Static" in flags:
            return []
        if "BitField" in flags:
            raise UnsupportedError("bit-fields are not supported; use ap_uint")
        inner = f"{path}.{member['name']}" if "name" in member else path
        offset = int(member.get("offset", 0)) // 8
        return [
            replace(leaf, offset=leaf.offset + offset)
            for leaf in self.leaves(member["baseType"], inner)
        ]
