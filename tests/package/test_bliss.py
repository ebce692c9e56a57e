"""BLISS as a user meets it: key objects, key files, the commands, and every device."""

import base64
import hashlib
import json
import math
import statistics
import struct
from pathlib import Path

import pytest

import zqsig
from tests.package.reference import SEED, noise
from zqsig import InvalidKey, InvalidSignature, PrivateKey, PublicKey
from zqsig.core.messages import WHOLE_MESSAGE_BYTES
from zqsig.device.host import HostDevice
from zqsig.formats import der
from zqsig.kat import run_case
from zqsig.schemes import SCHEMES, bliss
from zqsig.settings import LEAKY_SAMPLERS

pytestmark = pytest.mark.filterwarnings("ignore:BLISS is a research", "ignore:.*sampler leaks")

NAMES = [scheme.name for scheme in bliss.SETS]
NOTICE = f"zqsig: warning: {bliss.Bliss.notice}\n"
ACCELS = ("none", "ntt", "keccak", "gauss", "ntt,keccak,gauss", "full")
DEVICES = [
    {},
    {"variant": "portable"},
    {"on": "sim-pynq"},
    {"on": "sim-m4"},
    {"on": "sim-m3"},
    *({"on": "sim-zynq", "accel": accel} for accel in ACCELS),
    {"on": "sim-m4"},
    {"on": "sim-m3"},
]
ARC = bytes.fromhex("060b2b0601040182a02a05")


@pytest.fixture(scope="module", params=DEVICES, ids=lambda o: "-".join(o.values()) or "host")
def place(request):
    with zqsig.open_device(**request.param) as device:
        yield device


@pytest.fixture(scope="module")
def key():
    return PrivateKey.from_seed_bytes("bliss-i", SEED)


@pytest.fixture
def signed(cli):
    """The command, in a folder with key.pem, pub.pem, file and file.sig."""
    Path("file").write_bytes(b"message")
    assert cli(f"keygen --scheme bliss-i --seed {SEED.hex()} -o key.pem")[0] == 0
    assert cli("pubkey key.pem -o pub.pem")[0] == 0
    assert cli("sign -k key.pem file")[0] == 0
    return cli


def changed(data, place, value):
    return data[:place] + value + data[place + len(value) :]


def test_strongswans_vectors(place, vectors, full):
    """All on the host. On a board, one case for each reason, with the sets taking turns."""
    lines = (vectors / "bliss_verify.jsonl").read_bytes().splitlines()
    by_reason = {}
    for line in lines:
        by_reason.setdefault(json.loads(line)["reason"], []).append(line)
    assert (len(lines), len(by_reason)) == (402, 34)
    if not full and place.settings.on != "host":
        lines = [
            cases[i * len(cases) // 6 % len(cases)] for i, cases in enumerate(by_reason.values())
        ]
        lines += by_reason["honest"][25::25]  # the other sets and hashes
    outcomes = [run_case(place, line) for line in lines]
    assert [outcome for outcome in outcomes if outcome.failure] == []


def test_strongswans_key_files_are_read_and_written_back(vectors):
    cases = map(json.loads, (vectors / "bliss_verify.jsonl").read_bytes().splitlines())
    pairs = {(case["set"], case["sk"], case["pk"]) for case in cases if "sk" in case}
    assert len(pairs) == 24
    for name, private, public in pairs:
        loaded = zqsig.load_private_key(bytes.fromhex(private))
        assert (loaded.scheme, loaded.private_bytes("der").hex()) == (name.lower(), private)
        assert loaded.public_key() == zqsig.load_public_key(bytes.fromhex(public))


def test_every_device_gives_the_bytes_of_the_host(place, full):
    everything = full or place.settings.on == "host"
    choices = [("bliss-i", "shake256", 59), ("bliss-b-iv", "sha3-256", WHOLE_MESSAGE_BYTES + 1)]
    if everything:
        choices += [(name, hash, 0) for name, hash in zip(NAMES, bliss.HASHES, strict=False)]
    for name, hash, length in choices:
        key, message = PrivateKey.from_seed_bytes(name, SEED, device=place), noise(length)
        assert key.private_bytes() == PrivateKey.from_seed_bytes(name, SEED).private_bytes()
        signature = key.sign(message, hash=hash, deterministic=True, device=place)
        assert signature == key.sign(message, hash=hash, deterministic=True)
        key.public_key().verify(signature, message, hash=hash, device=place)
        with pytest.raises(InvalidSignature):
            key.public_key().verify(signature, message + b"!", hash=hash, device=place)


@pytest.mark.parametrize("hash", bliss.HASHES)
def test_a_message_in_pieces_is_signed_as_if_whole(key, hash, monkeypatch):
    message = noise(WHOLE_MESSAGE_BYTES + 1)
    in_pieces = key.sign([message[:7], b"", message[7:]], hash=hash, deterministic=True)
    monkeypatch.setattr("zqsig.core.messages.WHOLE_MESSAGE_BYTES", len(message))
    assert key.sign(message, hash=hash, deterministic=True) == in_pieces


def test_each_hash_sampler_and_fresh_randomness_gives_another_signature(key):
    signatures = [key.sign(b"m", hash=hash, deterministic=True) for hash in bliss.HASHES]
    assert signatures[0] == key.sign(b"m", hash="sha512", deterministic=True)
    ordinary = [key.sign(b"m"), key.sign(b"m")]
    for sampler in LEAKY_SAMPLERS:
        with pytest.warns(UserWarning, match=f"{sampler} sampler leaks"):
            device = zqsig.open_device(variant=sampler)
        with device:
            ordinary.append(key.sign(b"m", deterministic=True, device=device))
    for signature in ordinary:
        key.public_key().verify(signature, b"m")
    assert len({*signatures, *ordinary}) == 7 + 2 + 6  # ziggurat is ziggurat-512


@pytest.mark.parametrize(
    ("name", "shift_bound", "k"),
    list(
        zip(NAMES, [46539, 128113, 244186, 17954, 42455, 70034], [254, 295, 320] * 2, strict=True)
    ),
)
def test_the_benchmark_is_read_at_the_attempts_that_signing_takes(name, shift_bound, k):
    scheme, mean, runs = SCHEMES[name], 2 ** (shift_bound / k**2), 300
    assert scheme.mean_attempts == round(mean, 3)
    with HostDevice() as host:
        private, framing = scheme.keygen(host, SEED).private_key, scheme.framing(None, "shake256")
        seen = [scheme.sign(host, private, [noise(i)], framing, SEED).attempts for i in range(runs)]
    assert abs(statistics.fmean(seen) - mean) < 4 * math.sqrt(mean * (mean - 1) / runs)


def test_the_samplers_output_is_the_hosts(place):
    drawn = SCHEMES["bliss-i"].gauss(place, SEED)
    assert drawn == SCHEMES["bliss-i"].gauss(HostDevice(), SEED)
    assert statistics.pstdev(struct.unpack("<1024h", drawn), 0) == pytest.approx(215.7, rel=0.1)


@pytest.mark.parametrize("name", NAMES)
def test_key_files_have_strongswans_shape(name):
    key, set_oid = PrivateKey.generate(name), ARC + bytes([2, SCHEMES[name].code])
    public, private = key.public_key().public_bytes("der"), key.private_bytes("der")
    head = bytes.fromhex("308203a1301a") + ARC + b"\1\1" + set_oid + bytes.fromhex("0382038100")
    assert (public[:37], private[4:17], private[22:918]) == (head, set_oid, public[37:])
    first, *body, _ = key.private_bytes().splitlines()
    assert first == b"-----BEGIN BLISS PRIVATE KEY-----"
    assert base64.b64decode(b"".join(body)) == private
    for encoding in ("pem", "der", "raw"):
        assert zqsig.load_private_key(key.private_bytes(encoding)).private_bytes("raw") == private
        assert zqsig.load_public_key(key.public_key().public_bytes(encoding)) == key.public_key()
    assert key.public_key().key_hash() == hashlib.sha256(public).digest()


def test_a_certificate_gives_its_key(key):
    def sequence(body):
        return b"\x30\x82" + len(body).to_bytes(2, "big") + body

    empty = b"\x30\0"
    body = sequence(b"\2\1\1" + empty * 4 + key.public_key().public_bytes("der"))
    assert zqsig.load_public_key(sequence(body + empty + b"\3\1\0")) == key.public_key()


def test_a_damaged_public_key_is_refused(key):
    good = key.public_key().public_bytes("der")
    lax = b"\x30\x83\0" + good[2:]
    q = (12289 << 2).to_bytes(2, "big")
    damaged = [good[:-1], lax, changed(good, 31, b"\2"), changed(good, 37, q)]
    damaged += [changed(good, place, bytes([good[place] ^ 0x10])) for place in range(37)]
    for data in damaged:
        with pytest.raises(InvalidKey):
            zqsig.load_public_key(data)
    with pytest.raises(InvalidKey, match="not a sound bliss-iv"):
        PublicKey.from_public_bytes("bliss-iv", good)


def test_a_damaged_private_key_is_refused(key):
    good = key.private_bytes("der")
    wrapped = der.encode_private("1.3.6.1.4.1.36906.5.1.1", good)
    places = [*range(23), *range(917, 923), *range(1049, 1055), len(good) - 1]
    damaged = [good[:-1], wrapped]
    damaged += [changed(good, place, bytes([good[place] ^ 0x10])) for place in places]
    for data in damaged:
        with pytest.raises(InvalidKey):
            zqsig.load_private_key(data)


def test_a_damaged_signature_is_invalid(key):
    good = key.sign(b"m", deterministic=True)
    for signature in (b"", good[:-1], good + b"\0", good + bytes(70000), bytes(len(good))):
        with pytest.raises(InvalidSignature):
            key.public_key().verify(signature, b"m")


def test_what_only_ml_dsa_has_is_refused(key):
    for call in (
        lambda: key.sign(b"m", b"context"),
        lambda: key.sign(b"m", hash="sha224"),
        lambda: key.sign_mu(bytes(64)),
        lambda: key.public_key().mu(b"m"),
        lambda: key.public_key().verify_mu(b"", bytes(64)),
        lambda: key.private_bytes(form="seed"),
        lambda: key.sign(b"m", device=zqsig.open_device(variant="prepared")),
    ):
        with pytest.raises(ValueError, match="does not apply to bliss-i"):
            call()


def test_python_warns_at_the_line_that_picks_it(key):
    for pick in (
        lambda: PrivateKey.generate("bliss-b-i"),
        lambda: zqsig.load_private_key(key.private_bytes()),
        lambda: zqsig.load_public_key(key.public_key().public_bytes()),
    ):
        with pytest.warns(UserWarning, match="research scheme.*use ML-DSA") as caught:
            pick()
        assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("keygen --scheme BLISS-B-III -o new --format der", 0),
        ("pubkey key.pem --format hash", 0),
        ("sign -k key.pem file --hash sha3-384", 0),
        ("verify -k pub.pem file", 0),
        ("verify -k pub.pem file --hash sha512 --variant portable", 0),
        ("verify -k pub.pem file --hash sha256", 1),
        ("verify -k pub.pem file --sig /dev/zero", 1),
        ("bench --scheme bliss-i --runs 1 --json", 0),
    ],
)
def test_each_command_gives_the_notice_once(signed, command, status):
    result, out, err = signed(command)
    assert (result, err.count(NOTICE), "warning" in out) == (status, 1, False)


def test_a_leaky_sampler_says_so(signed):
    assert "cdt sampler leaks the private key" in signed("sign -k key.pem file --variant cdt")[2]
    assert signed("verify -k pub.pem file")[0] == 0
    assert "research" in signed("keygen --help")[1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sign -k key.pem file --context boot", "a context does not apply"),
        ("verify -k pub.pem file --context=", "a context does not apply"),
        ("sign -k key.pem file --hash shake128", "which has sha512,"),
        ("sign -k key.pem file --hash=", "unknown hash"),
        ("sign -k key.pem file --variant prepared", "does not apply to bliss-i"),
        ("sign -k key.pem file --on sim-zynq --overlay compact", "'compact' does not apply"),
        ("sign -k key.pem file --on sim-zynq --variant cdt --accel gauss", "is software"),
        ("verify -k pub.pem file --variant cdt", "does not apply to verify"),
        ("keygen --scheme bliss-i -o new --variant cdt", "does not apply to keygen"),
        ("keygen --scheme bliss-i -o new --on sim-zynq --overlay compact", "does not apply"),
        ("bench --scheme bliss-i --on sim-zynq --overlay compact", "does not apply"),
        ("bench --scheme ml-dsa-44 --variant cdt", "does not apply to ml-dsa-44"),
        ("pubkey pub.pem -o key.pem", "may hold a private key"),
        ("sign -k key.pem file -o key.der", "may hold a private key"),
    ],
)
def test_bad_usage_gets_one_line(signed, key, command, cause):
    Path("key.der").write_bytes(key.private_bytes("der"))
    status, out, err = signed(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_kat_checks_the_verdict_and_the_private_key(cli, key):
    public, other = key.public_key().public_bytes("der"), PrivateKey.generate("bliss-i")
    case = {"set": "BLISS-I", "hash": "sha3_256", "pk": public.hex(), "msg": "6d", "valid": True}
    case |= {"sig": key.sign(b"m", hash="sha3-256").hex()}
    good = [
        case | {"sk": key.private_bytes("der").hex()},
        case | {"set": "BLISS-IV"},
        case | {"pk": public.hex() * 99, "valid": False},
        case | {"hash": "sha512", "valid": False},
    ]
    bad = [
        case | {"sk": other.private_bytes("der").hex()},
        case | {"sk": "00"},
        case | {"pk": "", "valid": True},
        case | {"valid": False},
        case | {"hash": "sha224", "valid": False},
    ]
    Path("cases").write_text("\n".join(map(json.dumps, good + bad)))
    status, out, err = cli("kat cases")
    assert (status, err) == (1, NOTICE)
    assert out.startswith("FAILED cases:5: wrong pk\n")
    assert out.endswith("4 passed, 5 failed\n")
