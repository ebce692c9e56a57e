"""GLP-I through the key objects and the command line, on every kind of device."""

import itertools
import json
from pathlib import Path

import pytest

import zqsig
from tests.glp import model
from zqsig.core.native import lib
from zqsig.formats import der
from zqsig.kat import run_case
from zqsig.protocol import Request, number, string
from zqsig.schemes.glp import MAX_MESSAGE_BYTES

pytestmark = pytest.mark.filterwarnings("ignore:GLP is a research")

SEED = bytes(range(32))
(PUBLIC, PRIVATE), _ = model.keygen(SEED)
OID = "2.25.194140463134926855930746357433997688084"


@pytest.fixture(scope="module", params=["host", "sim-m3", "sim-m4", "sim-zynq", "sim-pynq"])
def board(request):
    with zqsig.open_device(request.param) as opened:
        yield opened


@pytest.fixture
def key():
    return zqsig.PrivateKey.from_seed_bytes("glp-i", SEED)


def signs_as_the_model(key, message, device):
    signature = key.sign(message, deterministic=True, device=device)
    key.public_key().verify(signature, message, device=device)
    with pytest.raises(zqsig.InvalidSignature):
        key.public_key().verify(signature, message[:-1] + b"!", device=device)
    return signature == model.sign(PRIVATE, message, bytes(32))[0]


def test_every_device_gives_the_model_s_bytes(board):
    key = zqsig.PrivateKey.from_seed_bytes("glp-i", SEED, device=board)
    assert (key.public_key().public_bytes("raw"), key.private_bytes("raw")) == (PUBLIC, PRIVATE)
    assert signs_as_the_model(key, b"message", board)


def test_a_message_longer_than_a_frame_is_held(board, key):
    message = (bytes(range(251)) * 300)[: board.piece_bytes + 100]
    assert signs_as_the_model(key, message, board)
    assert board.held is None


def test_the_outside_vectors(board, vectors):
    lines = (vectors / "glp_verify.jsonl").read_bytes().splitlines()
    assert [run_case(board, line).failure for line in lines] == [None] * 70


def test_lengths_around_the_frame_and_the_bound(key):
    with zqsig.open_device("host") as host:
        frame = host.piece_bytes
        for length in (frame - 3072, frame - 3071, 2 * (frame - 8), MAX_MESSAGE_BYTES):
            assert signs_as_the_model(key, bytes(length), host)


def test_a_message_over_the_bound_is_refused_without_reading_on(key):
    for message in (bytes(MAX_MESSAGE_BYTES + 1), itertools.repeat(bytes(1 << 16))):
        with pytest.raises(ValueError, match=r"too long.*at most 2 MiB"):
            key.sign(message)
        with pytest.raises(ValueError, match="too long"):
            key.public_key().verify(bytes(1184), message)


def test_a_message_that_a_board_cannot_hold_is_refused(key):
    with zqsig.open_device("sim-m3") as m3:
        with pytest.raises(ValueError, match="sim-m3 has no room for 200,000 bytes"):
            key.sign(bytes(200_000), device=m3)
        key.public_key().verify(key.sign(b""), b"", device=m3)


def test_a_message_is_read_once_and_copied(key):
    def pieces():
        piece = bytearray(b"mess")
        yield piece
        piece[:] = b"age"
        yield piece

    assert key.sign(pieces(), deterministic=True) == model.sign(PRIVATE, b"message", bytes(32))[0]
    assert key.sign(b"message") != key.sign(b"message")


def test_a_held_message_must_be_whole_and_in_order():
    with zqsig.open_device("host") as host:

        def piece(total, offset, data):
            fields = number(total, 4), number(offset, 4), string(data)
            return host.send(Request.GLP_MESSAGE, *fields).status

        def sign(place=1, data=b""):
            fields = b"\0", string(PRIVATE), bytes([place]), string(data), string(bytes(32))
            return host.send(Request.GLP_SIGN, *fields)

        def out_of_order(request, *arguments):
            with pytest.raises(zqsig.DeviceError, match="out of order"):
                request(*arguments)

        out_of_order(sign)
        out_of_order(piece, 7, 4, b"age")
        assert piece(2**32 - 1, 0, b"") == lib.ZQSIG_WORKSPACE_TOO_SMALL
        assert piece(7, 0, b"mess") == lib.ZQSIG_OK
        out_of_order(sign)
        out_of_order(piece, 7, 3, b"sage")
        out_of_order(piece, 8, 4, b"ages")
        assert piece(7, 4, b"ages") == piece(7, 8, b"") == lib.ZQSIG_BAD_ARGUMENT
        assert piece(7, 4, b"age") == lib.ZQSIG_OK
        assert sign(2).status == sign(1, b"more").status == lib.ZQSIG_BAD_ARGUMENT
        assert sign().string() == model.sign(PRIVATE, b"message", bytes(32))[0]
        host.ask(Request.RELEASE)
        out_of_order(sign)


def test_key_files_name_the_scheme(key):
    public = key.public_key()
    assert key.private_bytes().startswith(b"-----BEGIN GLP PRIVATE KEY-----\n")
    assert public.public_bytes().startswith(b"-----BEGIN GLP PUBLIC KEY-----\n")
    assert key.private_bytes("der") == der.encode_private(OID, PRIVATE)
    assert public.public_bytes("der") == der.encode_public(OID, PUBLIC)
    for encoding in ("pem", "der"):
        assert zqsig.load_private_key(key.private_bytes(encoding)).private_bytes("raw") == PRIVATE
        assert zqsig.load_public_key(public.public_bytes(encoding)) == public
    locked = key.private_bytes(password=b"secret")
    assert zqsig.load_private_key(locked, b"secret").public_key() == public
    with pytest.raises(ValueError, match="does not apply"):
        key.private_bytes(form="seed")


def test_released_files_still_open_and_are_still_what_a_seed_gives(key):
    folder = Path(__file__).parents[1] / "released" / "glp"
    private, public, signature = (
        (folder / name).read_bytes() for name in ("private.pem", "public.pem", "message.sig")
    )
    assert (key.private_bytes(), key.public_key().public_bytes()) == (private, public)
    assert zqsig.load_private_key(private).sign(b"message", deterministic=True) == signature
    zqsig.load_public_key(public).verify(signature, b"message")


def test_unsound_keys_are_refused():
    for private in (b"", SEED, PRIVATE[:-1], PRIVATE[:-1] + b"\x03"):
        with pytest.raises(zqsig.InvalidKey):
            zqsig.load_private_key(der.encode_private(OID, private))
    for public in (b"", PUBLIC + b"\0", PUBLIC[:-3] + model.P.to_bytes(3, "little")):
        with pytest.raises(zqsig.InvalidKey):
            zqsig.load_public_key(der.encode_public(OID, public))


def test_picking_the_scheme_in_python_warns():
    with pytest.warns(UserWarning, match="research.*malleable"):
        zqsig.PublicKey.from_public_bytes("glp-i", PUBLIC)


def test_every_command_works_and_gives_the_notice(cli):
    Path("file").write_bytes(b"message")
    Path("key.raw").write_bytes(PRIVATE)
    signature = model.sign(PRIVATE, b"message", bytes(32))[0]
    case = {"set": "GLP-I", "pk": PUBLIC.hex(), "sk": PRIVATE.hex(), "sig": signature.hex()}
    Path("cases").write_text(json.dumps(case | {"msg": b"message".hex(), "valid": True}))
    for command in (
        f"keygen --scheme glp-i --seed {SEED.hex()} -o key.pem",
        "pubkey key.pem -o pub.pem",
        "pubkey key.raw --scheme glp-i --format raw -o pub.raw",
        "sign -k key.pem file",
        "sign -k key.raw --scheme glp-i file --deterministic -o fixed.sig",
        "verify -k pub.raw --scheme glp-i file",
        "verify -k pub.pem file --sig fixed.sig --variant portable",
        "kat cases",
        "bench --scheme glp-i --runs 2",
    ):
        status, _, errors = cli(command)
        assert (status, errors.count("signatures are malleable")) == (0, 1), command
    assert (Path("pub.raw").read_bytes(), Path("fixed.sig").read_bytes()) == (PUBLIC, signature)
    assert cli("verify -k pub.pem cases --sig fixed.sig")[0] == 1


@pytest.mark.parametrize(
    "command",
    [
        "sign -k key.pem file --context boot",
        "sign -k key.pem file --hash sha512",
        "sign -k key.pem file --variant small",
        "sign -k key.pem file --on sim-zynq --accel full",
        "sign -k key.pem file --on sim-zynq --accel keccak",
        "sign -k key.pem file --on sim-zynq --overlay fast",
        "verify -k pub.pem file --sig file --stream",
        "verify -k pub.pem file --sig file --on sim-zynq --accel ntt",
        "keygen --scheme glp-i -o new --on sim-zynq --accel full",
        "bench --scheme glp-i --on sim-zynq --accel full",
        "bench --scheme glp-i --primitives",
        "bench --scheme glp-i --ablation -o report",
    ],
)
def test_options_that_do_not_apply_are_refused(cli, key, command):
    Path("file").write_bytes(b"message")
    Path("key.pem").write_bytes(key.private_bytes())
    Path("pub.pem").write_bytes(key.public_key().public_bytes())
    status, _, errors = cli(command)
    assert (status, "not apply" in errors) == (2, True), errors


def test_the_zynq_s_benchmark_says_that_it_ran_in_software(cli):
    status, output, _ = cli("bench --scheme glp-i --on sim-zynq --runs 1 --json")
    records = json.loads(output)
    assert (status, {record["accel"] for record in records}) == (0, {"none"})
    assert {"us", "ram_bytes", "flash_bytes"} <= {record["metric"] for record in records}
