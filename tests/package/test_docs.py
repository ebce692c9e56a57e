"""The manual's examples work."""

import re
import subprocess
from pathlib import Path

from tests.package import reference
from zqsig import _ffi

ROOT = Path(__file__).parents[2]


def example(page, language):
    text = (ROOT / "docs" / page).read_text()
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.S))


def test_the_command_line_example(cli):
    Path("firmware.bin").write_bytes(b"image")
    lines = example("cli.md", "sh").splitlines()
    assert [cli(line.removeprefix("zqsig").partition("#")[0])[0] for line in lines] == [0] * 4


def test_the_python_example():
    names = {}
    exec(example("api.md", "python"), names)
    assert len(names["signature"]) == 2420


def test_the_c_example(tmp_path):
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
    source, program = tmp_path / "example.c", tmp_path / "example"
    source.write_text(example("api.md", "c") + main)
    library = Path(_ffi.__file__).with_name("libzqsig.so")
    include = f"-I{ROOT / 'ps-firmware' / 'include'}"
    subprocess.run(["cc", "-Wall", "-Werror", include, source, library, "-o", program], check=True)
    assert subprocess.run([program]).returncode == 0
