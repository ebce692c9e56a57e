"""Private keys under a passphrase, against OpenSSL's program and pyca/cryptography."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization

from tests.package.key_samples import DER, ED25519, PEM, PYCA_KEY, algorithm, integer, saved, tlv
from tests.package.reference import SEED
from zqsig import InvalidKey, PrivateKey, load_private_key
from zqsig.formats import encryption
from zqsig.formats.contents import holds_private_key

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
HASH = f"{KEY.public_key().key_hash().hex()}\n"
WORDS = "p\xe4ss word"
PASSWORD = WORDS.encode()
LOCKED = saved(PYCA_KEY, password=PASSWORD)
KEYGEN = f"keygen --scheme ml-dsa-44 --seed {SEED.hex()} -o new"


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(encryption, "WRITTEN_ITERATIONS", 10)


def openssl(options, data):
    command = ["openssl", "pkcs8", "-inform", "der", "-outform", "der", *options.split()]
    return subprocess.check_output(command, input=data, env=os.environ | {"WORDS": WORDS})


LEGACY = "-provider legacy -provider default"
OLDER = (
    *("SHA1-3DES", "SHA1-2DES", "SHA1-RC2-128", "SHA1-RC4-128", "SHA1-RC4-40"),
    *("SHA1-DES", "MD5-DES"),
)


# Before version 3.5 the program knows no ML-DSA, so it wraps another algorithm's key.
@pytest.mark.parametrize(
    "options",
    [
        "",
        "-scrypt",
        "-scrypt -scrypt_N 64 -scrypt_r 3 -scrypt_p 2 -v2 aes-128-cbc",
        "-v2 aes-192-cbc -iter 1",
        "-v2 des3",
        *(f"{LEGACY} -v1 PBE-{name}" for name in OLDER),
        *(
            f"-v2 aes-128-cbc -v2prf hmacWithSHA{n}"
            for n in (1, 224, 384, 512, "512-224", "512-256")
        ),
    ],
)
def test_what_openssl_encrypts_is_read(options):
    plain = saved(ED25519, DER)
    encrypted = openssl(f"-topk8 -passout env:WORDS {options}", plain)
    assert encryption.parse_key(encrypted).decrypt(PASSWORD) == plain
    with pytest.raises(InvalidKey, match="algorithm is Ed25519"):
        load_private_key(encrypted, PASSWORD)
    assert holds_private_key(encrypted)


def test_openssl_reads_what_is_encrypted_here(quick):
    plain = saved(ED25519, DER)
    assert openssl("-topk8 -nocrypt", plain) == plain
    assert openssl("-passin env:WORDS", encryption.encrypt(plain, PASSWORD)) == plain


@pytest.mark.parametrize("encoding", [PEM, DER])
def test_cryptographys_key_is_read(encoding):
    data = saved(PYCA_KEY, encoding, password=PASSWORD)
    assert load_private_key(data, password=PASSWORD).private_bytes("raw") == SEED


def test_cryptography_reads_a_key_at_full_strength():
    data = KEY.private_bytes(password=PASSWORD)
    assert serialization.load_pem_private_key(data, PASSWORD).private_bytes_raw() == SEED


@pytest.mark.parametrize("form", ["seed", "expanded", "both"])
def test_each_form_comes_back_and_has_a_fresh_salt(quick, form):
    first, second = (KEY.private_bytes("der", form, password=PASSWORD) for _ in range(2))
    assert load_private_key(first, PASSWORD).public_key() == KEY.public_key()
    one, other = map(encryption.parse_key, (first, second))
    assert one.kdf.derive(PASSWORD, 32) != other.kdf.derive(PASSWORD, 32) and one.iv != other.iv


def test_a_wrong_passphrase_is_named_even_if_its_padding_fits(quick):
    data = KEY.private_bytes("der", password=PASSWORD)
    encrypted, guesses = encryption.parse_key(data), (b"%d" % i for i in range(100_000))
    lucky = next(guess for guess in guesses if encrypted.decrypt(guess) is not None)
    for guess in (lucky, b"wrong", b"", PASSWORD + b" "):
        with pytest.raises(InvalidKey, match="passphrase is wrong"):
            load_private_key(data, guess)


PBKDF2, SCRYPT, AES = "2a864886f70d01050c", "2b06010401da47040b", "60864801650304012a"


def crafted(kdf, *numbers, prf=b"", cipher=AES, iv=16, data=64, scheme="2a864886f70d01050d"):
    costs = tlv(0x30, tlv(4, b"salt"), *map(integer, numbers), prf)
    parameters = tlv(0x30, algorithm(kdf, costs), algorithm(cipher, tlv(4, bytes(iv))))
    return tlv(0x30, algorithm(scheme, parameters), tlv(4, bytes(data)))


def older(scheme, iterations):
    costs = tlv(0x30, tlv(4, b"saltsalt"), integer(iterations))
    return tlv(0x30, algorithm(scheme, costs), tlv(4, bytes(64)))


UNOPENABLE = [
    ("more than 10000000 iterations", crafted(PBKDF2, 10**7 + 1)),
    ("more than 10000000 iterations", crafted(PBKDF2, 1 << 100_000)),
    ("too much", crafted(SCRYPT, 2**19, 8, 1)),
    ("too much", crafted(SCRYPT, 2**14, 8, 65)),
    ("too much", crafted(SCRYPT, 2, 1, 2**20)),
    ("too much", crafted(SCRYPT, 1 << 100_000, 1, 1)),
    ("damaged", crafted(SCRYPT, 1000, 8, 1)),
    ("damaged", crafted(SCRYPT, 1024, -8, -1)),
    ("damaged", crafted(PBKDF2, 0)),
    ("damaged", crafted(PBKDF2, 1, 16)),
    ("damaged", crafted(PBKDF2, 1, iv=8)),
    ("damaged", crafted(PBKDF2, 1, data=0)),
    ("damaged", crafted(PBKDF2, 1, data=63)),
    ("an unknown scheme", crafted(PBKDF2, 1, scheme="2a864886f70d010c0109")),
    ("40-bit RC2", older("2a864886f70d010c0106", 1)),
    ("more than 3000000 iterations", older("2a864886f70d010c0103", 3_000_001)),
    ("more than 3000000 iterations", older("2a864886f70d010503", 1 << 100_000)),
    ("damaged", older("2a864886f70d010c0103", 0)),
    ("other than AES", crafted(PBKDF2, 1, cipher="60864801650304012e")),
    ("other than PBKDF2", crafted("2a03", 1)),
    ("other than SHA-1", crafted(PBKDF2, 1, prf=algorithm("2a864886f70d0206"))),
]


@pytest.mark.parametrize(("cause", "data"), UNOPENABLE, ids=[cause for cause, _ in UNOPENABLE])
def test_what_cannot_be_opened_is_refused_before_a_passphrase_is_wanted(cause, data):
    with pytest.raises(InvalidKey, match=cause):
        load_private_key(data)


@pytest.mark.parametrize(
    "data", [crafted(PBKDF2, 10**7, 32), crafted(SCRYPT, 2**18, 8, 4)], ids=["PBKDF2", "scrypt"]
)
def test_the_limits_themselves_are_allowed(data):
    with pytest.raises(InvalidKey, match="none was given"):
        load_private_key(data)


@pytest.mark.filterwarnings("ignore:BLISS")
@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (TypeError, "must be bytes", lambda: load_private_key(LOCKED, WORDS)),
        (TypeError, "must be bytes", lambda: KEY.private_bytes(password=WORDS)),
        (InvalidKey, "not encrypted", lambda: load_private_key(KEY.private_bytes(), PASSWORD)),
        (InvalidKey, "cannot compute", lambda: load_private_key(crafted(SCRYPT, 2**16, 1, 1), b"")),
        (ValueError, "empty", lambda: KEY.private_bytes(password=b"")),
        (ValueError, "raw key", lambda: KEY.private_bytes("raw", password=PASSWORD)),
        (ValueError, "PKCS#8", lambda: PrivateKey.generate("bliss-i").private_bytes(password=b"x")),
    ],
)
def test_bad_arguments(error, cause, call):
    with pytest.raises(error, match=cause):
        call()


@pytest.fixture
def locked(cli, monkeypatch, quick):
    monkeypatch.setenv("WORDS", WORDS)
    monkeypatch.setenv("EMPTY", "")
    Path("key").write_bytes(LOCKED)
    Path("plain").write_bytes(KEY.private_bytes())
    Path("words").write_bytes(PASSWORD + b"\n")
    return cli


@pytest.mark.parametrize(
    "data",
    [PASSWORD, PASSWORD + b"\nmore\n", f"{WORDS}\r\n".encode("utf-16"), WORDS.encode("utf-8-sig")],
)
def test_a_files_first_line_is_the_passphrase(locked, data):
    Path("words").write_bytes(data)
    assert locked("pubkey key --format hash --passphrase-from file:words") == (0, HASH, "")


@pytest.mark.parametrize(
    ("data", "password"),
    [
        (b"words\r\n", b"words\r"),
        (b"\xef\xbb\xbfwords\n", b"\xef\xbb\xbfwords"),
        (b"Q\xfe\x83\0\x01\r\x11\n\x9c", b"Q\xfe\x83\0\x01"),
        (WORDS.encode("utf-16-be"), PASSWORD),
        (b"Q\0\x34\x12", "Q\u1234".encode()),
    ],
    ids=["OpenSSL's CR", "OpenSSL's mark", "binary", "UTF-16 without a mark", "binary as UTF-16"],
)
def test_a_key_opens_with_the_file_that_it_was_made_with(locked, data, password):
    Path("key").write_bytes(KEY.private_bytes(password=password))
    Path("words").write_bytes(data)
    assert locked("pubkey key --format hash --passphrase-from file:words") == (0, HASH, "")


@pytest.mark.parametrize(
    "data", [b"Q\r\x11\xfe\x83", b"Q\0\x11\x12", b"\x83\x9c", b"one\ntwo\n", b"\none", b"a\rb"]
)
def test_no_new_key_gets_only_part_of_a_file(locked, data):
    Path("words").write_bytes(data)
    status, _, error = locked(f"{KEYGEN} --passphrase-from file:words")
    assert status == 2 and "one line of text" in error and not Path("new").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_new_key_gets_a_files_one_line(locked, encoding):
    Path("words").write_bytes(f"{WORDS}\r\n\r\n".encode(encoding))
    assert locked(f"{KEYGEN} --passphrase-from file:words")[0] == 0
    assert load_private_key(Path("new").read_bytes(), PASSWORD).private_bytes("raw") == SEED


def test_a_stray_space_in_a_passphrase_is_named(locked):
    Path("words").write_bytes(PASSWORD + b" \n")
    status, _, error = locked("pubkey key --passphrase-from file:words")
    assert status == 2 and "ends in white space" in error


def test_a_key_is_made_and_used_under_a_passphrase(locked):
    assert locked(f"{KEYGEN} --passphrase-from env:WORDS")[0] == 0
    assert load_private_key(Path("new").read_bytes(), PASSWORD).private_bytes("raw") == SEED
    assert locked("sign -k new plain --passphrase-from file:words")[0] == 0
    KEY.public_key().verify(Path("plain.sig").read_bytes(), KEY.private_bytes())
    assert "AES-256-CBC; PBKDF2 with SHA256, 10 iterations" in locked("inspect new")[1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("pubkey key", "protected by a passphrase, and none was given; use --passphrase-from"),
        ("pubkey key --passphrase-from file:plain", "key: the passphrase is wrong"),
        ("pubkey key --passphrase-from hunter2", "choose from prompt"),
        ("pubkey key --passphrase-from pass:hunter2", "choose from prompt"),
        ("pubkey key --passphrase-from env:hunter2", "is not set"),
        ("pubkey key --passphrase-from file:absent", "absent: No such file"),
        ("pubkey key --passphrase-from file:words -o words", "also an input"),
        ("pubkey plain --passphrase-from env:WORDS", "not encrypted"),
        (f"{KEYGEN} --passphrase-from env:EMPTY", "is empty"),
        ("keygen --scheme bliss-i -o new --passphrase-from env:WORDS", "does not apply"),
    ],
)
def test_a_failure_names_its_cause_and_no_secret(locked, command, cause):
    status, out, error = locked(command)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error and "hunter2" not in error and not Path("new").exists()


def on_a_terminal(command, *answers):
    """The exit status, and all that the screen showed."""
    keyboard, terminal = pty.openpty()
    program = ["setsid", "--ctty", "--wait", sys.executable, "-m", "zqsig", *command.split()]
    with subprocess.Popen(program, stdin=terminal, stdout=terminal, stderr=terminal) as child:
        screen, answers = b"", list(answers)
        for _ in range(600):
            if select.select([keyboard], [], [], 0.1)[0]:
                screen += os.read(keyboard, 4096)
                if screen.endswith(b": ") and answers:
                    os.write(keyboard, answers.pop(0) + b"\n")
            elif child.poll() is not None:
                break
        child.kill()
    os.close(keyboard)
    os.close(terminal)
    return child.returncode, screen.decode()


def test_a_terminal_is_asked_and_shows_no_passphrase(locked):
    status, screen = on_a_terminal("pubkey key --format hash", PASSWORD)
    assert (status, screen.split()) == (0, ["Passphrase", "for", "key:", HASH.strip()])
    status, screen = on_a_terminal(f"{KEYGEN} --passphrase-from prompt", b"one", b"two")
    assert status == 2 and "differ" in screen and not Path("new").exists()
