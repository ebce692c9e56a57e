"""The manual's examples work, its links lead somewhere, and it names the whole public interface."""

import importlib.util
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import zqsig
from tests import manual
from tests.manual import PAGES, ROOT
from tests.package import reference
from zqsig.cli.app import app

EXAMPLES = [(page, example) for page in PAGES for example in manual.examples(page)]
INCLUDES = (
    *(f"ps-firmware/{folder}" for folder in ("", "include", "crypto", "hal", "service")),
    "overlay/generated",
    "drivers/sim/bare/runtime",
)


def each_page_with(language):
    """Gives the test the unmarked examples of one page at a time."""
    pages = {}
    for page, example in EXAMPLES:
        if example.language == language and not example.mark:
            pages.setdefault(page, []).append(example.code)
    return pytest.mark.parametrize("blocks", pages.values(), ids=pages)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("firmware.bin").write_bytes(b"image")
    return tmp_path


@each_page_with("sh")
def test_the_commands_succeed(folder, blocks):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = ["bash", "-euxo", "pipefail", "-c", "".join(blocks)]
    result = subprocess.run(
        shell, env=os.environ | {"PATH": path}, stdin=subprocess.DEVNULL, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode(errors="replace")


@each_page_with("python")
def test_the_python_succeeds(folder, blocks):
    result = subprocess.run([sys.executable, "-c", "".join(blocks)], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@each_page_with("c")
def test_the_c_compiles(blocks):
    compiler = ["cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-xc", "-"]
    compiler += [f"-I{ROOT / name}" for name in INCLUDES]
    for block in blocks:
        result = subprocess.run(compiler, input=block, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


def test_the_c_example_tells_a_genuine_image(tmp_path):
    public, private = reference.key_pair("ml-dsa-44")
    signature = reference.signature("ml-dsa-44", private, reference.framed(b"image"))
    main = f"""
        static const uint8_t key[] = {{{",".join(map(str, public))}}};
        static const uint8_t signature[] = {{{",".join(map(str, signature))}}};
        int main(void) {{
          return !image_is_genuine((const uint8_t *)"image", 5, signature, key) ||
                 image_is_genuine((const uint8_t *)"other", 5, signature, key);
        }}
    """
    assert manual.run_c(manual.code("docs/guide-program.md", "c") + main, tmp_path) == 0


@pytest.mark.parametrize("page", PAGES)
def test_an_example_that_is_not_run_here_says_why(page):
    examples = manual.examples(page)
    assert (ROOT / page).read_text().count("```") == 2 * len(examples)
    for mark, language, code in examples:
        if mark.startswith("run by "):
            assert Path(page).name in (ROOT / mark.removeprefix("run by ")).read_text()
        else:
            assert mark.startswith("not run: ") or language in ("sh", "python", "c", "text"), code


def commands(command=None):
    """Each command of the tool, by its words."""
    command = command or typer.main.get_command(app)
    found = {(): command}
    for name, inner in getattr(command, "commands", {}).items():
        found |= {(name, *words): each for words, each in commands(inner).items()}
    return found


def test_commands_that_are_not_run_still_exist():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    known = commands()
    unrun = "".join(each.code for _, each in EXAMPLES if each.language == "sh" and each.mark)
    lines = unrun.replace("\\\n", " ").replace(".venv/bin/", "").splitlines()
    assert len(lines) > 10
    for line in lines:
        match shlex.split(line, comments=True):
            case ["make", target, *_]:
                assert target in targets, line
            case ["python", "-m", module, *_]:
                assert importlib.util.find_spec(module), line
            case ["pytest", *paths]:
                assert all((ROOT / path).exists() for path in paths if path[0] != "-"), line
            case ["zqsig", *words]:
                command = known.get(tuple(words[:2])) or known[(words[0],)]
                options = {name for parameter in command.params for name in parameter.opts}
                assert {word for word in words if word.startswith("--")} <= options, line


def prose(page):
    return manual.FENCE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    broken, from_readme = [], {ROOT / "README.md"}
    for page in (ROOT / name for name in PAGES):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
            if page.name == "README.md":
                from_readme.add(target)
    assert not broken, "\n".join(broken)
    assert [name for name in PAGES if ROOT / name not in from_readme] == []


def test_the_manual_names_every_command_option_and_public_name():
    names = set(zqsig.__all__)
    for words, command in commands().items():
        names |= {*words}
        flags = (parameter.opts for parameter in command.params)
        names |= {min(spellings, key=len) for spellings in flags if spellings[0][0] == "-"}
    text = "".join((ROOT / page).read_text() for page in PAGES)
    missing = names - set(re.findall(r"[\w-]+", text))
    assert not missing, " ".join(sorted(missing))
