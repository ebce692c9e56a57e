"""CMake build trees in the user's cache: one for each checkout and configuration.

A tree's folder holds build/, and a link source/ to the checkout. Every checkout's commands then
read the same, relative to that folder, so ccache can serve one with what another compiled.
"""

import contextlib
import fcntl
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from zqsig.core.sources import source_root
from zqsig.errors import DeviceError
from zqsig.toolchain import tools
from zqsig.toolchain.cache import Ingredient, cached

Value = str | Path | Sequence[str | Path]

# The user's settings for other projects would change cycle counts, and are no part of a tree's key.
_FOREIGN_SETTINGS = ("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CMAKE_")


@dataclass(frozen=True)
class Tree:
    name: str
    project: str  # the folder of its CMakeLists.txt, from the root of the sources
    compilers: Mapping[str, str]  # by CMake's name for the language
    definitions: Mapping[str, Value] = field(default_factory=dict)
    flags: Sequence[str] = ()  # for compiling and linking, after those of the toolchain file
    toolchain: Path | None = None
    outside: Mapping[str, Path] = field(default_factory=dict)  # definitions that name a folder
    ingredients: Sequence[Ingredient] = ()  # a change to one of these starts a new tree

    def build(self, *targets: str) -> Path:
        """Bring those targets up to date. Gives the build folder, where the programs are."""
        with self._held(targets) as built:
            return built

    def link(
        self,
        name: str,
        sources: Sequence[Path],
        libraries: Sequence[str | Path],
        *,
        flags: Sequence[str] = (),
        link_flags: Sequence[str] = (),
    ) -> Path:
        """A program that CMake knows nothing of. A library is a target that this tree exports, an
        option for the linker, or an archive's Path."""
        sources = [source.absolute() for source in sources]
        targets = [each for each in libraries if isinstance(each, str) and each[0] != "-"]
        # CMake makes no rule for a target that has only headers.
        with self._held([each for each in targets if each != "zqsig_headers"]) as built:
            definitions: dict[str, Value] = {
                "ZQ_NAME": name,
                "ZQ_LANGUAGES": list(self.compilers),
                "ZQ_EXPORTS": built / "exports.cmake",
                "ZQ_SOURCES": sources,
                "ZQ_LIBRARIES": libraries,
                "ZQ_COMPILE_FLAGS": _words(flags),
                "ZQ_LINK_FLAGS": _words(link_flags),
            }
            program = replace(
                self,
                name="program",
                project="ps-firmware/cmake/program",
                definitions=definitions,
                outside={},
                ingredients=sources,  # by content, since a file's time may go backwards
            )
            return program.build("program") / name

    def build_in(self, folder: Path, *targets: str) -> Path:
        """As `build`, in an empty folder of the caller's."""
        self._lay_out(folder)
        return self._update(folder, targets)

    @contextlib.contextmanager
    def _held(self, targets: Sequence[str]) -> Iterator[Path]:
        """The tree, up to date and locked against other threads and processes."""
        folder = cached(self.name, self._key(), self._lay_out)
        lock = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield self._update(folder, targets, lock)
        finally:
            os.close(lock)

    def _key(self) -> Iterator[Ingredient]:
        tools.require(*self.compilers.values(), "cmake", "ninja")
        yield from map(tools.version, [*self.compilers.values(), "cmake", "ninja"])
        yield from (str(source_root()), repr(self.outside), self.project, *self._options(Path()))
        # CMake reads a toolchain file's flags, and the switches' defaults, only the first time.
        yield source_root() / "ps-firmware" / "include" / "zqsig" / "config.h"
        yield from sorted(self.toolchain.parent.iterdir()) if self.toolchain else ()
        yield from self.ingredients

    def _lay_out(self, folder: Path) -> None:
        for name, target in {"source": source_root(), **self.outside}.items():
            (folder / name).symlink_to(target)
        if self.name != "program":
            tools.announce(self.name)

    def _options(self, folder: Path) -> list[str]:
        root = source_root()

        def text(value: Value) -> str:
            if isinstance(value, Path) and value.is_relative_to(root):
                return str(folder / "source" / value.relative_to(root))
            return str(value) if isinstance(value, str | Path) else ";".join(map(text, value))

        settings: dict[str, Value] = {
            "CMAKE_MAKE_PROGRAM": tools.require("ninja")[0],
            "CMAKE_BUILD_TYPE": "Chosen",
            "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
            "CMAKE_RUNTIME_OUTPUT_DIRECTORY": str(folder / "build"),
            "CMAKE_TOOLCHAIN_FILE": self.toolchain or "",
            **{name: str(folder / name) for name in self.outside},
            **self.definitions,
        }
        for language, compiler in self.compilers.items():
            settings[f"CMAKE_{language}_COMPILER"] = compiler
            settings[f"CMAKE_{language}_COMPILER_LAUNCHER"] = tools.find("ccache") or ""
            settings[f"CMAKE_{language}_FLAGS_CHOSEN"] = _words(self.flags)
        return [f"-D{name}={text(value)}" for name, value in settings.items()]

    def _update(self, folder: Path, targets: Sequence[str], *locks: int) -> Path:
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_FOREIGN_SETTINGS)
        }
        environment |= {"CCACHE_BASEDIR": str(folder), "CCACHE_NOHASHDIR": "1"}
        source, built = folder / "source", folder / "build"

        def run(tool: str, *arguments: str | Path) -> None:
            try:  # The tool holds the lock too, in case it outlives this process.
                tools.run(tool, *arguments, environment=environment, descriptors=locks)
            except DeviceError as error:
                message = str(error).replace("../source/", f"{source}/")
                raise DeviceError(message.replace(str(source), str(source_root()))) from None

        if not (built / "build.ninja").exists():  # which CMake writes last
            options = ("-GNinja", "--no-warn-unused-cli", *self._options(folder))
            run("cmake", "-S", source / self.project, "-B", built, *options)
        run("ninja", "-C", built, f"-j{tools.jobs()}", *(targets or ["build.ninja"]))
        return built


def switches(**chosen: bool) -> dict[str, Value]:
    """Definitions of the library's ZQSIG_WITH_ options."""
    return {f"ZQSIG_WITH_{name}": f"{is_on:d}" for name, is_on in sorted(chosen.items())}


def _words(flags: Sequence[str]) -> str:
    """With a space in front, since CMake strips the quotes from a value that begins with one."""
    return " " + shlex.join(flags)
