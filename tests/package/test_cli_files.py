"""Signature files, raw keys, the standard streams and `inspect`."""

import base64
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.package import reference
from tests.package.key_samples import (
    ED25519,
    EXPANDED,
    FORMS,
    RAW_PUBLIC,
    armoured,
    certificate,
    saved,
    tlv,
)
from tests.package.reference import SEED, framed
from zqsig import PrivateKey, Token
from zqsig.formats import text

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
KEY_HASH = EXPANDED[64:128].hex()
MESSAGE = b"\xef\xbb\xbfone\r\ntwo \n\x1a\0"
SIGNATURE = reference.signature("ml-dsa-44", EXPANDED, framed(MESSAGE))
SPELLINGS = {
    "hex": lambda data: data.hex(),
    "upper-case hex": lambda data: "0x" + data.hex().upper(),
    "hex with colons": lambda data: data.hex(":"),
    "base64": lambda data: base64.b64encode(data).decode(),
    "base64 in lines": lambda data: base64.encodebytes(data).decode().replace("\n", "\r\n"),
    "base64url": lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
}


@pytest.fixture
def run(cli, monkeypatch):
    """The command, with a key, a message and its signature at hand."""
    for name, data in {"key": FORMS["seed"], "crt": certificate(), "file": MESSAGE}.items():
        Path(name).write_bytes(data)
    Path("file.sig").write_bytes(SIGNATURE)

    def with_input(command, *more, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return cli(command, *more)

    return with_input


@pytest.mark.filterwarnings("ignore:BLISS")
@pytest.mark.parametrize("scheme", ["ml-dsa-44", "bliss-i"])
def test_a_signature_may_be_text(run, scheme):
    key = PrivateKey.from_seed_bytes(scheme, SEED)
    Path("pub").write_bytes(key.public_key().public_bytes())
    good = key.sign(MESSAGE, deterministic=True)
    for spell in SPELLINGS.values():
        for signature, status in ((good, 0), (good[:-1], 1), (good + b"\0", 1)):
            Path("file.sig").write_text(spell(signature) + "\n", "utf-16")
            assert run("verify -k pub file")[0] == status


@given(
    st.integers(32, 200).map(lambda length: reference.noise(length, str(length))),
    st.sampled_from(list(SPELLINGS.values())),
    st.sampled_from(["ascii", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "\n", " \r\n"]),
    st.booleans(),
)
def test_any_spelling_gives_the_same_bytes(data, spell, encoding, end, is_length_known):
    lengths = [len(data)] if is_length_known else []
    assert text.unspell((spell(data) + end).encode(encoding), lengths) == data
    assert text.unspell(data, lengths) == data


def test_a_known_length_settles_what_is_both_hex_and_base64():
    data = b"00" * 6
    assert [text.unspell(data, [length]) for length in (12, 6, 9)] == [
        bytes(6),
        bytes(6),
        b"\xd3\x4d\x34" * 3,
    ]


def test_every_base64_digit_counts():
    assert [text.from_base64(each) for each in ("QQ==", "QR==", "QQ==QQ==")] == [b"A", None, None]


@pytest.mark.parametrize("format", ["hex", "base64"])
def test_sign_writes_text_to_standard_output(run, format):
    result = run(f"sign -k key - --deterministic --format {format}", stdin=MESSAGE)
    assert result == (0, SPELLINGS[format](SIGNATURE) + "\n", "")


def test_any_one_input_may_be_standard_input(run):
    assert run("verify -k crt - --sig file.sig", stdin=MESSAGE)[0] == 0
    assert run("verify -k crt - --sig file.sig", stdin=MESSAGE.replace(b"\r", b""))[0] == 1
    assert run("verify -k - file", stdin=certificate())[0] == 0
    assert run("verify -k crt file --sig -", stdin=SIGNATURE)[0] == 0
    status, key, _ = run(f"keygen --scheme ml-dsa-44 --seed {SEED.hex()} -o -")
    assert (status, key) == (0, KEY.private_bytes().decode())
    assert run("pubkey - --format hash", stdin=key.encode()) == (0, f"{KEY_HASH}\n", "")
    assert "standard input: this is empty" in run("pubkey -")[2]
    assert not Path("-").exists()


def test_an_empty_signature_is_named(run):
    assert run("verify -k crt file --sig -") == (1, "", "zqsig: invalid signature: it is empty\n")


def test_a_file_may_be_called_dash(run):
    Path("-").write_bytes(MESSAGE)
    assert run("sign -k key ./- --deterministic", stdin=b"other")[0] == 0
    assert Path("-.sig").read_bytes() == SIGNATURE


def zqsig(command, **streams):
    program = [sys.executable, "-m", "zqsig", *command.split()]
    return subprocess.run(program, **{"stderr": subprocess.PIPE} | streams)


def test_real_pipes_and_redirections(run):
    signed = zqsig("sign -k key - --deterministic", input=MESSAGE, stdout=subprocess.PIPE)
    assert (signed.returncode, signed.stdout) == (0, SIGNATURE)
    assert b"only one input" in zqsig("sign -k - /dev/stdin -o out", input=FORMS["seed"]).stderr
    with Path("file").open("rb") as file:
        assert b"also an input" in zqsig("sign -k key - -o file", stdin=file).stderr
    with Path("file").open("ab") as log:
        assert zqsig("pubkey key --format raw -o /dev/stdout", stdout=log).returncode == 0
    assert Path("file").read_bytes() == MESSAGE + RAW_PUBLIC


def test_a_pause_in_a_stream_that_does_not_block_is_not_its_end(run, cli, monkeypatch):
    reader, writer = os.pipe2(os.O_NONBLOCK)
    with os.fdopen(reader) as stdin, os.fdopen(writer, "wb", buffering=0) as sender:
        sender.write(b"the first half")
        monkeypatch.setattr(sys, "stdin", stdin)
        assert cli("sign -k key - -o out")[0] == 2
    assert not Path("out").exists()


@pytest.mark.parametrize("command", ["sign -k key file -o -", "pubkey key --format der"])
def test_a_terminal_gets_no_binary(run, monkeypatch, command):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    status, out, error = run(command)
    assert (status, out) == (2, "") and "is binary" in error


@pytest.mark.parametrize("raw", [SEED, EXPANDED], ids=["seed", "expanded"])
@pytest.mark.parametrize("spell", [bytes, base64.encodebytes], ids=["raw", "base64"])
def test_a_raw_private_key_needs_its_scheme(run, raw, spell):
    Path("raw").write_bytes(spell(raw))
    assert "name its --scheme" in run("sign -k raw file")[2]
    assert run("sign -k raw file -o out --deterministic --scheme ml-dsa-44")[0] == 0
    assert Path("out").read_bytes() == SIGNATURE
    assert run("pubkey raw --format hash --scheme ml-dsa-44")[1] == f"{KEY_HASH}\n"


@pytest.mark.parametrize(
    "data",
    [
        b"0123456789abcdef" * 2,
        b"TODO: paste the real key here..\n",
        base64.b64encode(bytes(range(24))),
        b" " * 32,
        "\u043a\u043b\u044e\u0447".encode() * 4,
        "Cl\xe9 \xe0 remplacer avant de signer.".encode("latin-1"),
        "not yet a key\r\n".encode("utf-16"),
        b"this is my very secret passphrase for signing files",
    ],
    ids=range(8),
)
def test_text_is_never_a_seed(run, data):
    assert len(data) == 32 or len(text.unspell(data)) == 32
    for command in ("sign file -o out -k -", "pubkey -", "keygen -o out --seed-from file:-"):
        assert run(f"{command} --scheme ml-dsa-44", stdin=data)[0] == 2
    assert not Path("out").exists()


def test_random_bytes_are_not_taken_for_text():
    starts = (b"", b"\0", b"a\0", b"\xff\xfe", b"\xfe\xff")
    seeds = [(start + reference.noise(32, str(i)))[:32] for start in starts for i in range(400)]
    seeds += [SEED, bytes(32), b"\xff" * 32, (42).to_bytes(32, "big")]
    assert [text.random_bytes(seed, [32]) for seed in seeds] == seeds


@pytest.mark.parametrize("line", ["ML-DSA-44(a (b)= c)= {}\n", "(stdin)= {}\r\n", "{} *my file\n"])
def test_a_signature_may_have_openssls_label(run, line):
    assert run("verify -k crt file --sig -", stdin=line.format(SIGNATURE.hex()).encode())[0] == 0
    assert run("verify -k crt key --sig -", stdin=line.format(SIGNATURE.hex()).encode())[0] == 1


CMS = tlv(0x30, tlv(6, bytes.fromhex("2a864886f70d010702")), tlv(0xA0, bytes(2 << 20)))


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (CMS, "CMS"),
        (armoured("CMS", CMS[:3000]), "CMS"),
        (b"eyJhbGciOiJNTC1EU0EtNDQifQ.cGF5bG9hZA.c2ln\n", "JWS"),
    ],
    ids=range(3),
)
def test_a_signature_in_a_container_gets_its_name_and_no_verdict(run, data, name):
    status, _, error = run("verify -k crt file --sig -", stdin=data)
    assert status == 2 and name in error


def test_a_private_key_verifies(run):
    assert [run(f"verify -k key {name} --sig file.sig")[0] for name in ("file", "crt")] == [0, 1]


def test_inspect_knows_each_form_of_a_token(run):
    armour = Token.erase(KEY, bytes(16), 1, 2).to_bytes()
    body = base64.b64decode(b"".join(armour.splitlines()[1:-1]))
    for data in (armour, body, b"Dear all,\n" + armour, armour.decode().encode("utf-16")):
        assert str(Token.from_bytes(data)) == "erase slot 2"
        assert run("inspect -", stdin=data)[1].startswith("kind: token\norder: erase slot 2\n")


def test_a_raw_round_3_key_is_named(run):
    assert "round-3" in run("sign -k - file --scheme ml-dsa-44", stdin=EXPANDED[32:])[2]


def test_a_warning_reaches_the_user_once(run):
    status, _, error = run("pubkey -", stdin=FORMS["seed"] + b"\n")
    assert status == 0
    assert error.startswith("zqsig: warning: stray bytes follow") and error.count("\n") == 1


def test_inspect_describes_each_part_and_shows_no_secret(run):
    data = KEY.private_bytes(form="both") + certificate(issuer="Caf\xe9")
    assert run("inspect -", stdin=data)[1].splitlines() == [
        "kind: private key",
        "encoding: PEM, PRIVATE KEY",
        "scheme: ml-dsa-44",
        "form: both",
        f"key hash: {KEY_HASH}",
        "",
        "kind: certificate",
        "encoding: PEM, CERTIFICATE",
        "scheme: ml-dsa-44",
        f"key hash: {KEY_HASH}",
        "subject: CN=example",
        "issuer: CN=Caf\xe9",
        "dates: 2026-01-02 to 2051-03-04",
        "note: its signature and chain are not checked",
    ]


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        (SIGNATURE, 0, "encoding: raw\nbytes: 2420\nas a signature: ml-dsa-44, dilithium2"),
        (SIGNATURE.hex().encode(), 0, "encoding: hex\nbytes: 2420"),
        (base64.encodebytes(RAW_PUBLIC), 0, "as a public key: ml-dsa-44, dilithium2"),
        (b"\x39" + reference.noise(600), 0, "as a signature: falcon-512"),
        (saved(ED25519), 0, "algorithm: Ed25519, which zqsig cannot use"),
        (saved(ED25519, form="OpenSSH"), 0, "OPENSSH PRIVATE KEY, which zqsig does not read"),
        (FORMS["both"][:2420], 2, "cut short"),
        (b"Some prose. " * 70, 2, "(840 bytes, text)"),
    ],
    ids=range(8),
)
def test_inspect_on_other_files(run, data, status, words):
    result, out, error = run("inspect -", stdin=data)
    assert result == status and words in out + error


def test_text_from_a_file_or_its_name_cannot_steer_the_terminal(run):
    odd = "[red]\x1b[2J\x9b\u202e\nkind: x"
    shown = r"[red]\x1b[2J\x9b\u202e\nkind: x"
    assert f"\nsubject: CN={shown}\n" in run("inspect -", stdin=certificate(subject=odd))[1]
    assert run("inspect", odd)[2] == f"zqsig: {shown}: No such file or directory\n"
    assert shown[:20] in run("doctor --on", f"serial:{odd}")[1]
    assert run("pubkey key -o", odd)[2] == f"Wrote the ml-dsa-44 public key to {shown}\n"
