"""The host device: the C library in this process. Threads may share one."""

import hmac
import threading
import weakref
from collections.abc import Iterable
from typing import Any

from zqsig._native import check, ffi, lib
from zqsig.algorithms import MU_BYTES, Hash, Scheme
from zqsig.device import Device, Framing, KeyPair, Signed
from zqsig.settings import Settings, Software


class Engine:
    """A zqsig_mldsa with a workspace of its own. `c` is valid while this object lives."""

    def __init__(self, scheme: Scheme, software: Software = Software.DEFAULT) -> None:
        size = lib.zq_mldsa_workspace_bytes(scheme.code)
        self._workspace = _aligned(size)
        self.c = ffi.new("zqsig_mldsa *", {"set": scheme.code, "variant": software})
        self.c.workspace, self.c.workspace_bytes = self._workspace, size


class Message:
    """A zqsig_mldsa_message, and the buffers that it points to."""

    def __init__(self, data: bytes, framing: Framing) -> None:
        self._buffers = ffi.from_buffer(data), ffi.from_buffer(framing.context)
        self.c = ffi.new("zqsig_mldsa_message *", {"form": framing.form})
        self.c.hash = framing.hash.code if framing.hash else lib.ZQSIG_NO_HASH
        self.c.data, self.c.context = self._buffers
        self.c.data_bytes, self.c.context_bytes = len(data), len(framing.context)


class Prepared:
    """A zqsig_mldsa_prepared. It is wiped when the last reference to this object goes."""

    def __init__(self, engine: Engine, key: bytes, *, private: bool) -> None:
        size = lib.zq_mldsa_prepared_bytes(engine.c.set, private)
        storage = _aligned(size)
        self.key = key
        self.c = ffi.new("zqsig_mldsa_prepared *")
        prepare = lib.zqsig_mldsa_prepare_private if private else lib.zqsig_mldsa_prepare_public
        check(prepare(engine.c, self.c, storage, size, key, len(key)))
        weakref.finalize(self, _release, self.c, storage)


class HostDevice(Device):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._lock = threading.Lock()
        self._prepared: dict[bool, Prepared] = {}  # the last private key and the last public one

    def close(self) -> None:
        # A key that another thread is still using is wiped when that thread lets go of it.
        with self._lock:
            self._prepared.clear()

    def _keygen(self, scheme: Scheme, seed: bytes) -> KeyPair:
        engine = self._engine(scheme)
        public, private = _output(scheme.public_key_bytes), _output(scheme.private_key_bytes)
        check(lib.zqsig_mldsa_keygen(engine.c, public, len(public), private, len(private), seed))
        return KeyPair(_take(public), _take(private))

    def _sign(
        self, scheme: Scheme, private_key: bytes, data: bytes, framing: Framing, random: bytes
    ) -> Signed:
        engine, message = self._engine(scheme), Message(data, framing)
        signature, attempts = _output(scheme.signature_bytes), ffi.new("uint32_t *")
        before, after = (engine.c, signature, len(signature)), (message.c, random, attempts)
        if self.settings.prepared:
            prepared = self._prepare(engine, private_key, private=True)
            check(lib.zqsig_mldsa_sign_prepared(*before, prepared.c, *after))
        else:
            check(lib.zqsig_mldsa_sign(*before, private_key, len(private_key), *after))
        return Signed(_take(signature), attempts[0])

    def _verify(
        self, scheme: Scheme, public_key: bytes, data: bytes, framing: Framing, signature: bytes
    ) -> bool:
        engine, message = self._engine(scheme), Message(data, framing)
        before = (engine.c, signature, len(signature))
        if self.settings.prepared:
            prepared = self._prepare(engine, public_key, private=False)
            status = lib.zqsig_mldsa_verify_prepared(*before, prepared.c, message.c)
        else:
            status = lib.zqsig_mldsa_verify(*before, public_key, len(public_key), message.c)
        if status == lib.ZQSIG_INVALID_SIGNATURE:
            return False
        check(status)
        return True

    def _mu(self, scheme: Scheme, key: bytes, pieces: Iterable[bytes], framing: Framing) -> bytes:
        engine, head = self._engine(scheme), Message(b"", framing)
        stream, mu = ffi.new("zqsig_mldsa_mu *"), _output(MU_BYTES)
        check(lib.zqsig_mldsa_mu_start(stream, engine.c, key, len(key), head.c))
        for piece in pieces:
            check(lib.zqsig_mldsa_mu_update(stream, piece, len(piece)))
        check(lib.zqsig_mldsa_mu_finish(stream, mu))
        return _take(mu)

    def _digest(self, function: Hash, pieces: Iterable[bytes], length: int) -> bytes:
        state, digest = ffi.new("zqsig_hash *"), _output(length)
        check(lib.zqsig_hash_start(state, ffi.NULL, function.code))
        for piece in pieces:
            check(lib.zqsig_hash_update(state, piece, len(piece)))
        check(lib.zqsig_hash_finish(state, digest, length))
        return _take(digest)

    def _engine(self, scheme: Scheme) -> Engine:
        return Engine(scheme, self.settings.software)

    def _prepare(self, engine: Engine, key: bytes, *, private: bool) -> Prepared:
        with self._lock:
            last = self._prepared.get(private)
            if last is None or not hmac.compare_digest(last.key, key):
                last = self._prepared[private] = Prepared(engine, key, private=private)
            return last


def open_device(settings: Settings) -> HostDevice:
    return HostDevice(settings)


def checked_public_key(scheme: Scheme, private_key: bytes) -> bytes:
    """The public key of an expanded private key. Raises InvalidKey if its parts do not agree."""
    engine, public = Engine(scheme), _output(scheme.public_key_bytes)
    check(lib.zqsig_mldsa_public_key(engine.c, public, len(public), private_key, len(private_key)))
    return _take(public)


def _aligned(size: int) -> Any:
    return ffi.new("uint64_t[]", (size + 7) // 8)


def _output(size: int) -> Any:
    return ffi.new("uint8_t[]", size)


def _take(output: Any) -> bytes:
    """Copy an output into Python, and wipe it."""
    buffer = ffi.buffer(output)
    value = bytes(buffer)
    buffer[:] = bytes(len(value))
    return value


def _release(prepared: Any, _storage_kept_until_now: Any) -> None:
    lib.zqsig_mldsa_release(ffi.NULL, prepared)
