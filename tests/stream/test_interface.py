"""The contract of zqsig/stream.h."""

import re
from pathlib import Path

import pytest

from tests import manual
from tests.package import reference
from tests.stream.wire import KINDS, MESSAGE, honest
from zqsig import toolchain
from zqsig.bench.workloads.stream import symbol
from zqsig.core.native import ffi, lib
from zqsig.schemes import STREAMED
from zqsig.toolchain.cores import M3
from zqsig.toolchain.firmware import EVERYTHING, build_firmware

ROOT = Path(__file__).parents[2]
OK, BAD_ARGUMENT = lib.ZQSIG_OK, lib.ZQSIG_BAD_ARGUMENT
UNTIL_ENDED = 2**64 - 1
SPACE = ffi.new("uint64_t[1024]")
BYTES = ffi.new("uint8_t[256]")


def scheme(name):
    return lib.zqsig_stream_scheme_named(name.encode(), len(name))


def started(sent, stream=None, **changes):
    stream = stream or ffi.new("zqsig_stream *")
    fields = {
        "scheme": scheme(sent.name),
        "key_hash": ffi.from_buffer(sent.key_hash),
        "key_hash_bytes": len(sent.key_hash),
        "message_bytes": len(sent.message),
        "signature_bytes": len(sent.signature),
        "workspace": SPACE,
        "workspace_bytes": scheme(sent.name).workspace_bytes,
    }
    lib.zqsig_stream_start(stream, ffi.new("zqsig_stream_setup *", fields | changes))
    return stream


def wanted(stream):
    want = ffi.new("zqsig_stream_want *")
    return (want.part, want.offset, want.bytes) if lib.zqsig_stream_wants(stream, want) else None


def take(stream, data):
    lib.zqsig_stream_take(stream, data, len(data))


@pytest.mark.parametrize("name", STREAMED)
def test_the_package_and_the_library_agree_on_each_scheme(name):
    known, ours = scheme(name), STREAMED[name]
    assert ffi.string(getattr(lib, symbol(name)).name) == ffi.string(known.name) == name.encode()
    assert (known.key_bytes, known.signature_bytes, known.key_hash_bytes) == (
        ours.public_key_bytes,
        ours.signature_bytes,
        ours.key_hash_bytes,
    )
    assert ffi.NULL == scheme(name[:-1]) == scheme(name + "\0")


@pytest.mark.parametrize("name", [*KINDS, "ml-dsa-65"])
def test_the_wants_follow_the_manual(name):
    sent = honest(name)
    stream = started(sent)
    for part, offset, data in sent.runs():
        assert wanted(stream) == (part, offset, len(data))
        take(stream, data[:5])
        take(stream, b"")
        assert wanted(stream) == (part, offset + 5, len(data) - 5)
        take(stream, data[5:])
    assert wanted(stream) is None
    assert lib.zqsig_stream_finish(stream) == OK


@pytest.mark.parametrize("length", [0, 1, 100_000])
@pytest.mark.parametrize("name", ["ml-dsa-44", "falcon-512", "sphincs-sha256-128f", "rainbow-i"])
def test_a_message_has_any_length_and_need_not_declare_it(name, length):
    sent = honest(name, reference.noise(length))
    stream = started(sent)
    take(stream, sent.wire())
    assert lib.zqsig_stream_finish(stream) == OK

    stream = started(sent, message_bytes=UNTIL_ENDED)
    for part, _, data in sent.runs():
        take(stream, data)
        if part == lib.ZQSIG_STREAM_MESSAGE:
            assert wanted(stream) == (part, length, UNTIL_ENDED - length)
            lib.zqsig_stream_end_message(stream)
    assert lib.zqsig_stream_finish(stream) == OK


def test_a_length_beyond_32_bits_is_kept():
    stream = started(honest("ml-dsa-44"), message_bytes=2**32 + 3)
    take(stream, b"abc")
    assert wanted(stream) == (lib.ZQSIG_STREAM_MESSAGE, 3, 2**32)


def test_only_an_open_message_can_be_ended():
    declared = started(honest("ml-dsa-44"))
    not_begun = started(honest("falcon-512"), message_bytes=UNTIL_ENDED)
    ended = started(honest("ml-dsa-44"), message_bytes=UNTIL_ENDED)
    lib.zqsig_stream_end_message(ended)
    for stream in (declared, not_begun, ended):
        lib.zqsig_stream_end_message(stream)
        assert (wanted(stream), lib.zqsig_stream_finish(stream)) == (None, BAD_ARGUMENT)


@pytest.mark.parametrize("name", KINDS)
def test_a_verdict_ends_the_stream_and_a_start_forgets_the_past(name):
    sent = honest(name)
    wire, stream = sent.wire(), started(sent)
    take(stream, wire[:-1])
    assert lib.zqsig_stream_finish(stream) == lib.ZQSIG_STREAM_SHORT
    take(stream, wire[-1:])
    assert lib.zqsig_stream_finish(stream) == BAD_ARGUMENT

    for abandoned in (wire[:-1], wire, wire + b"!"):
        take(started(sent, stream), abandoned)
        assert lib.zqsig_stream_finish(started(sent, stream)) == lib.ZQSIG_STREAM_SHORT
    take(started(sent, stream), wire)
    assert [lib.zqsig_stream_finish(stream) for _ in range(2)] == [OK, BAD_ARGUMENT]


PREHASH = {"form": lib.ZQSIG_MLDSA_PREHASH, "hash": lib.ZQSIG_SHA256, "message_bytes": 32}
MU = {"form": lib.ZQSIG_MLDSA_MU, "message_bytes": 64}
CONTEXT = {"context": BYTES, "context_bytes": 1}


@pytest.mark.parametrize(
    ("name", "changes", "status"),
    [
        ("ml-dsa-44", {"scheme": ffi.NULL}, BAD_ARGUMENT),
        ("ml-dsa-44", {"key_hash": ffi.NULL}, BAD_ARGUMENT),
        ("ml-dsa-44", {"key_hash_bytes": 32}, BAD_ARGUMENT),
        ("ml-dsa-44", {"workspace": ffi.NULL}, BAD_ARGUMENT),
        ("ml-dsa-44", {"workspace": ffi.cast("uint8_t *", SPACE) + 4}, BAD_ARGUMENT),
        (
            "ml-dsa-44",
            {"workspace_bytes": scheme("ml-dsa-44").workspace_bytes - 1},
            lib.ZQSIG_WORKSPACE_TOO_SMALL,
        ),
        ("ml-dsa-44", {"context_bytes": 1}, BAD_ARGUMENT),
        ("ml-dsa-44", CONTEXT | {"context_bytes": 256}, lib.ZQSIG_CONTEXT_TOO_LONG),
        ("ml-dsa-44", {"form": 4}, BAD_ARGUMENT),
        ("ml-dsa-44", {"hash": lib.ZQSIG_SHA256}, BAD_ARGUMENT),
        ("ml-dsa-44", PREHASH | {"message_bytes": 31}, BAD_ARGUMENT),
        ("ml-dsa-44", PREHASH | {"hash": 0, "message_bytes": 0}, BAD_ARGUMENT),
        ("ml-dsa-44", MU | {"message_bytes": 65}, BAD_ARGUMENT),
        ("ml-dsa-44", MU | {"message_bytes": UNTIL_ENDED}, BAD_ARGUMENT),
        ("ml-dsa-44", MU | {"message_bytes": 63}, BAD_ARGUMENT),
        ("ml-dsa-44", PREHASH | {"message_bytes": 33}, BAD_ARGUMENT),
        ("ml-dsa-44", MU | {"hash": lib.ZQSIG_SHA256}, BAD_ARGUMENT),
        ("ml-dsa-44", MU | CONTEXT, BAD_ARGUMENT),
        ("dilithium2", {"key_hash_bytes": 33}, BAD_ARGUMENT),
        ("ml-dsa-44", {"form": lib.ZQSIG_MLDSA_INTERNAL} | CONTEXT, BAD_ARGUMENT),
        ("ml-dsa-44", {"signature_bytes": 2420 + 2**16}, lib.ZQSIG_INVALID_SIGNATURE),
        ("slh-dsa-sha2-128f", MU, BAD_ARGUMENT),
        ("dilithium2", MU, BAD_ARGUMENT),
        ("falcon-512", PREHASH, BAD_ARGUMENT),
        ("falcon-512", {"form": lib.ZQSIG_MLDSA_INTERNAL}, BAD_ARGUMENT),
        ("sphincs-sha256-128f", CONTEXT, BAD_ARGUMENT),
    ],
)
def test_a_bad_setup_wants_nothing_and_is_the_verdict(name, changes, status):
    sent = honest(name)
    stream = started(sent, **changes)
    assert wanted(stream) is None
    take(stream, sent.wire())
    assert lib.zqsig_stream_finish(stream) == status


def test_zeroed_memory_and_null_pointers_verify_nothing():
    zeroed, no_setup = ffi.new("zqsig_stream *"), started(honest("ml-dsa-44"))
    no_chunk, no_field = started(honest("ml-dsa-44")), started(honest("falcon-512"))
    assert not lib.zqsig_stream_wants(no_chunk, ffi.NULL)
    lib.zqsig_stream_start(ffi.NULL, ffi.NULL)
    lib.zqsig_stream_start(no_setup, ffi.NULL)
    for stream in (no_chunk, no_field):
        lib.zqsig_stream_take(stream, ffi.NULL, 1)
        assert wanted(stream) is None
    for stream in (ffi.NULL, zeroed, no_setup, no_chunk, no_field):
        take(stream, b"abc")
        lib.zqsig_stream_end_message(stream)
        assert (wanted(stream), lib.zqsig_stream_finish(stream)) == (None, BAD_ARGUMENT)


@pytest.mark.parametrize("asked", [{}, {"schemes": EVERYTHING}], ids=["default", "asked"])
def test_firmware_has_the_broken_schemes_only_when_asked(asked):
    symbols = toolchain.run("arm-none-eabi-nm", build_firmware(core=M3, **asked)).decode()
    assert "zqsig_stream_falcon_512" in symbols
    assert len(re.findall("zqsig_stream_broken_", symbols)) == (2 if asked else 0)


def test_the_manuals_example(tmp_path):
    def array(name, data):
        return f"const uint8_t {name}[] = {{{','.join(map(str, data))}}};\n"

    sent = honest("falcon-512")
    program = manual.code("docs/schemes.md", "c") + "#include <string.h>\n"
    program += array("trusted_hash", sent.key_hash) + array("key", sent.key)
    program += array("signature", sent.signature) + array("message", MESSAGE)
    program += """
        size_t fetch(zqsig_stream_part part, uint64_t offset, uint8_t *buffer, size_t bytes) {
          const uint8_t *parts[] = {NULL, key, signature, message};
          memcpy(buffer, parts[part] + offset, bytes);
          return bytes;
        }
        int main(void) {
          return !is_genuine(sizeof message, sizeof signature) ||
                 is_genuine(sizeof message - 1, sizeof signature);
        }
    """
    assert manual.run_c(program, tmp_path) == 0
