"""`--stream` and `--scheme` on the command line."""

import json
from pathlib import Path

import pytest

from tests.stream.wire import MESSAGE, flipped, honest, sending


def lay_out(sent):
    Path("key").write_bytes(sent.key)
    Path("file").write_bytes(MESSAGE)
    Path("file.sig").write_bytes(sent.signature)


def test_a_signed_file_verifies_as_a_stream(cli):
    Path("file").write_bytes(MESSAGE * 1000)
    for command in (
        "keygen --scheme ml-dsa-65 -o key.pem",
        "pubkey key.pem -o pub.pem",
        "pubkey key.pem -o pub.raw --format raw",
        "sign -k key.pem file --context boot",
        "verify -k pub.pem file --context boot --stream",
        "verify -k pub.pem file --context boot --stream --scheme ml-dsa-65",
        "verify -k pub.raw file --context boot --stream --scheme ML-DSA-65",
        "verify -k pub.raw file --context boot --scheme ml-dsa-65",
    ):
        assert cli(command)[0] == 0, command
    assert cli("verify -k pub.pem file --stream")[0] == 1
    assert cli("pubkey pub.raw --scheme ml-dsa-65")[1] == Path("pub.pem").read_text()
    status, _, error = cli("verify -k pub.pem file --stream --scheme ml-dsa-44")
    assert (status, "is of ml-dsa-65, not of ml-dsa-44" in error) == (2, True)


@pytest.mark.parametrize("name", ["dilithium2", "falcon-1024", "slh-dsa-sha2-128f", "gemss-128"])
def test_a_raw_key_verifies_and_only_a_broken_scheme_warns(cli, name):
    sent = honest(name)
    lay_out(sent)
    for option in ("", "--stream"):
        status, output, error = cli(f"verify -k key file --scheme {name} {option}")
        assert (status, output) == (0, f"The {name} signature is valid\n")
        assert ("are broken" in error) == (name == "gemss-128")
    assert cli(f"pubkey key --scheme {name} --format hash")[1] == sent.key_hash.hex() + "\n"
    for signature in (flipped(sent.signature, 20), b"", sent.signature + bytes(99_999)):
        Path("file.sig").write_bytes(signature)
        assert cli(f"verify -k key file --scheme {name}")[0] == 1


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("verify -k key file --stream", "--scheme"),
        ("verify -k key file --scheme falcon-1024", "has 897 bytes"),
        ("verify -k key file --scheme falcon", "unknown scheme"),
        ("verify -k key file --scheme falcon-512 --context x", "context does not apply"),
        ("verify -k key file --scheme falcon-512 --hash sha256", "hash does not apply"),
        ("verify -k key file --scheme falcon-512 --variant portable", "does not apply"),
        ("verify -k key file --scheme falcon-512 --on sim-zynq --accel ntt", "does not apply"),
        ("keygen --scheme falcon-512 -o new", "key generation does not apply"),
        ("bench --scheme bliss-i --stream", "streaming does not apply"),
        ("bench --scheme ml-dsa-44 --stream --variant small", "does not apply"),
        ("bench --scheme ml-dsa-44 --stream --primitives", "does not apply"),
        ("bench --area --stream", "--stream does not apply"),
        ("bench --ablation -o out --scheme falcon-512", "does not apply"),
    ],
)
def test_what_does_not_apply_is_refused(cli, command, reason):
    lay_out(honest("falcon-512"))
    status, _, error = cli(command)
    assert (status, reason in error) == (2, True), error


def test_a_malformed_key_is_unusable_input(cli):
    good = honest("falcon-512")
    lay_out(sending(good.name, flipped(good.key, 0), good.signature))
    assert cli("verify -k key file --scheme falcon-512")[0] == 2


def test_kat_skips_nothing_that_it_cannot_stream(cli):
    sent = honest("dilithium2")
    lay_out(sent)
    good = {"set": "Dilithium2", "pk_file": "key", "msg": MESSAGE.hex(), "valid": True}
    good["sig"] = sent.signature.hex()
    cases = [good, good | {"msg": "", "valid": False}]
    cases += [good | {"valid": False}, good | {"pk_file": "lost"}, good | {"version": "3.0"}]
    cases += [good | {"pk_file": "file", "valid": False}, good | {"set": "bliss-i"}]
    cases += [{"set": "ML-DSA-44", "seed": "00" * 32}, {"set": "SHA3-256", "digest": ""}]
    Path("cases").write_text("\n".join(map(json.dumps, cases)))
    status, output, _ = cli("kat --stream cases")
    assert (status, output.splitlines()[-1]) == (1, "2 passed, 7 failed")
    assert output.count("cannot run") == 6


def figures(cli, options):
    status, output, error = cli(f"bench --stream --runs 1 --json {options}")
    assert status == 0, error
    return {record["metric"]: record for record in json.loads(output) if record["op"] == "verify"}


def test_bench_adds_the_link_to_the_devices_time(cli):
    found = figures(cli, "--scheme dilithium2 --on sim-m3")
    streamed, work_ms = found["streamed_bytes"]["value"], found["cpu_cycles"]["value"] / 100_000
    assert streamed == 1312 + 2420 + 59
    for metric, rate in (("total_500kbit_ms", 500), ("total_20mbit_ms", 20_000)):
        assert found[metric]["value"] == pytest.approx(work_ms + 8 * streamed / rate, abs=0.01)
        assert found[metric]["basis"] == "estimated"
    assert 4096 + 64 < found["ram_bytes"]["static_bytes"] < found["ram_bytes"]["value"] < 8192


@pytest.mark.parametrize(
    ("options", "streamed"),
    [
        ("--scheme gemss-128", 4 * 352188 + 33 + 59),
        ("--scheme ml-dsa-44 --message-bytes 20000", 1312 + 2420 + 20000),
        ("--scheme slh-dsa-sha2-128f --hash sha512", 32 + 17088 + 59 + 64),
    ],
)
def test_bench_counts_every_byte_that_is_streamed(cli, options, streamed):
    assert figures(cli, options)["streamed_bytes"]["value"] == streamed
