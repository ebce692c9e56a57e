"""The images of `make firmware` in QEMU, over a pseudo-terminal."""

import subprocess
import sys
from contextlib import closing

import pytest

from tests.firmware.running import Qemu, virtual_board
from zqsig import InvalidSignature, InvalidToken, PrivateKey, Refused, Token, Vault, open_device
from zqsig.kat import run_case
from zqsig.keys.signing import framing_for
from zqsig.schemes import SCHEMES
from zqsig.toolchain.cores import CORES

SEED = bytes(range(32))
MESSAGE = bytes(range(256))  # all that a terminal might swallow or change
KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
FULL_STRIDE = 16  # QEMU's serial ports are slow
VECTOR_FILES = ("mldsa_keygen", "mldsa_sign", "mldsa_verify", "sha3_digest", "mlkem")


@pytest.fixture(scope="module", params=[core.chip for core in CORES.values()])
def chip(request):
    return request.param


@pytest.fixture(scope="module")
def on(chip, images):
    with closing(Qemu(chip, image=images / f"{chip}.elf")) as running:
        yield f"serial:{running.port}"


def zqsig(module, *words):
    command = [sys.executable, "-m", module, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("name", ["ml-dsa-44", "ml-dsa-87", "bliss-b-i"])
def test_keys_and_signatures_are_the_hosts(on, name):
    scheme, host = SCHEMES[name], open_device("host")
    framing = framing_for(scheme, None, None)
    keys = scheme.keygen(host, SEED)
    request = (keys.private_key, [MESSAGE], framing, SEED)
    with open_device(on) as device:
        assert scheme.keygen(device, SEED) == keys
        signed = scheme.sign(device, *request)
        assert signed == scheme.sign(host, *request)
        for message, is_valid in [(MESSAGE, True), (MESSAGE[1:], False)]:
            verdict = scheme.verify(device, keys.public_key, [message], framing, signed.signature)
            assert verdict == is_valid


@pytest.mark.parametrize("name", VECTOR_FILES)
def test_vectors(on, name, vectors, full):
    lines = (vectors / f"{name}.jsonl").read_bytes().splitlines()
    chosen = lines[::FULL_STRIDE] if full else [lines[0], lines[-1]]
    with open_device(on) as device:
        outcomes = [run_case(device, line, vectors) for line in chosen]
    assert len(outcomes) >= 2
    assert [outcome for outcome in outcomes if outcome.failure] == []


def test_what_qemu_lacks_is_refused_and_not_imitated(on):
    with open_device(on) as device:
        status = Vault(device).status()
        assert (status.has_generator, status.logic_fault) == (False, "there is none")
        with pytest.raises(Refused) as refusal:
            Vault(device).generate(0, "ml-dsa-44")
        assert refusal.value.reason == "no-randomness"
    with pytest.raises(ValueError, match="has no logic"):
        open_device(on, accel="full")


def test_the_vault_outlives_qemu_and_moves_to_the_virtual_board(chip, images, qemu, tmp_path):
    files = {"image": images / f"{chip}.elf", "flash": tmp_path / "flash"}
    first = qemu(chip, **files)
    with open_device(f"serial:{first.port}") as device:
        vault = Vault(device)
        identity = vault.provision()
        public = vault.generate(0, "ml-dsa-44")
        vault.import_key(1, KEY.public_key(), "activation")
        vault.import_key(2, PrivateKey.generate("ml-dsa-44").public_key(), "root")
        vault.lock()
        token = Token.activate(KEY, identity, 1, [2, 255])
        vault.apply(token)
        signature = vault.sign(0, MESSAGE)
        public.verify(signature, MESSAGE)
        repeatable = vault.sign(0, MESSAGE, deterministic=True)
        status = vault.status()
    assert (status.locked, status.features) == (True, {2, 255})
    first.close()

    second = qemu(chip, **files)
    with open_device(f"serial:{second.port}") as device:
        vault = Vault(device)
        assert vault.status() == status
        assert vault.sign(0, MESSAGE) != signature
        with pytest.raises(InvalidSignature):
            vault.verify(0, signature, b"another")
        with pytest.raises(InvalidToken) as refusal:
            vault.apply(token)
        assert refusal.value.reason == "replayed"
    second.close()

    with virtual_board(chip, **files) as device:
        assert Vault(device).status().features == {2, 255}
        assert Vault(device).sign(0, MESSAGE, deterministic=True) == repeatable


def test_the_command_line_reaches_the_default_image(qemu, tmp_path):
    on, there, here = f"serial:{qemu('stm32f407').port}", tmp_path / "there", tmp_path / "here"
    for device, key in [(on, there), ("host", here)]:
        words = ["keygen", "--scheme=ml-dsa-44", "--seed", SEED.hex(), "--on", device, "-o", key]
        assert zqsig("zqsig", *words).returncode == 0
    assert there.read_bytes() == here.read_bytes()


@pytest.mark.parametrize(
    ("option", "name", "complaint"),
    [
        ("--image", "absent", "cannot read"),
        ("--image", "short", "is not an ELF file"),
        ("--flash", "short", "is not this board's flash"),
    ],
)
def test_an_unusable_file_starts_nothing(tmp_path, option, name, complaint):
    (tmp_path / "short").write_bytes(b"zq")
    result = zqsig("zqsig.sim.qemu", "zynq", option, tmp_path / name)
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr
