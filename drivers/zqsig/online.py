"""Offline/online signing with an ML-DSA key."""

import os
from itertools import count as forever

from zqsig.algorithms import RANDOM_BYTES
from zqsig.arguments import Bytes, Data, pieces_of
from zqsig.device import Device
from zqsig.host import HostDevice
from zqsig.keys import PrivateKey, framing_for, message_for
from zqsig.schemes.mldsa import MlDsa
from zqsig.schemes.mldsa_online import MAX_CAPACITY, Pool


class OnlineSigner:
    """Does most of the work of signing before the message comes.

    This is NOT FIPS 204 signing, though the signatures verify as ML-DSA. Each attempt at one uses
    up a commitment, and 4 or 5 attempts are usual. The commitments never leave the device's RAM,
    which holds up to `capacity` of them, or as many as fit.
    """

    def __init__(
        self, key: PrivateKey, *, capacity: int = 64, device: Device | None = None
    ) -> None:
        if not isinstance(key, PrivateKey):
            raise TypeError(f"the key must be a PrivateKey, not {type(key).__name__}")
        if not isinstance(key._scheme, MlDsa):
            raise ValueError(f"online signing does not apply to {key.scheme}")
        _require_count("capacity", capacity, 1)
        self._device = device or HostDevice()
        if self._device.settings.variant not in (None, "prepared", "online"):
            variant = self._device.settings.variant
            raise ValueError(f"variant {variant!r} does not apply to online signing")
        self._scheme = key._scheme
        self._public_key = key.public_key()
        self._pool = Pool(key._scheme, key._expanded, self._device, capacity)

    @property
    def commitments(self) -> int:
        """How many are ready."""
        return len(self._pool)

    def precompute(self, count: int | None = None) -> None:
        """The offline part: add commitments until the pool is full, or `count` of them at most."""
        if count is not None:
            _require_count("count", count, 0)
        for _ in forever() if count is None else range(count):
            if not self._pool.commit(os.urandom(RANDOM_BYTES)):
                return

    def sign(self, data: Data, context: Bytes | None = None, *, hash: str | None = None) -> bytes:
        """The online part. After PoolEmpty, precompute, and give the whole message again."""
        framing = framing_for(self._scheme, context, hash)
        message = message_for(self._device, self._public_key, pieces_of(data), framing)
        return self._pool.sign(*message).signature

    def close(self) -> None:
        """Wipe the commitments. The device stays open."""
        self._pool.close()

    def __enter__(self) -> "OnlineSigner":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _require_count(name: str, value: int, least: int) -> None:
    if not isinstance(value, int):
        raise TypeError(f"the {name} must be an integer, not {type(value).__name__}")
    if not least <= value <= MAX_CAPACITY:
        raise ValueError(f"the {name} must be from {least} to {MAX_CAPACITY}")
