"""Offline/online signing with an ML-DSA key."""

import os
from itertools import count as forever
from typing import NoReturn

from zqsig.core.algorithms import RANDOM_BYTES
from zqsig.core.arguments import Bytes, Data, as_instance, as_integer, pieces_of
from zqsig.core.names import HashName
from zqsig.device.base import Device
from zqsig.device.host import HostDevice
from zqsig.keys.base import checked_device
from zqsig.keys.signing import PrivateKey, framing_for
from zqsig.schemes.mldsa import MlDsa
from zqsig.schemes.mldsa.online import MAX_CAPACITY, Pool


class OnlineSigner:
    """Does most of the work of signing before the message comes.

    This is NOT FIPS 204 signing, though the signatures verify as ML-DSA. Each attempt at one uses
    up a commitment, and 4 or 5 attempts are usual. The commitments never leave the device's RAM,
    which holds up to `capacity` of them, or as many as fit.
    """

    def __init__(
        self, key: PrivateKey, *, capacity: int = 64, device: Device | None = None
    ) -> None:
        as_instance("the key", key, PrivateKey)
        if not isinstance(key._scheme, MlDsa):
            raise ValueError(f"online signing does not apply to {key.scheme}")
        capacity = _count("capacity", capacity, 1)
        self._device = checked_device(device)
        used = self._device or HostDevice()
        if (variant := used.settings.variant) not in (None, "prepared", "online"):
            raise ValueError(f"variant {variant!r} does not apply to online signing")
        self._public_key = key.public_key()
        self._pool = Pool(key._scheme, key._expanded, used, capacity)

    @property
    def commitments(self) -> int:
        """How many are ready."""
        return len(self._pool)

    def precompute(self, count: int | None = None) -> None:
        """The offline part: add commitments until the pool is full, or `count` of them at most."""
        for _ in forever() if count is None else range(_count("count", count, 0)):
            if not self._pool.commit(os.urandom(RANDOM_BYTES)):
                return

    def sign(
        self, data: Data, context: Bytes | None = None, *, hash: HashName | None = None
    ) -> bytes:
        """The online part. After PoolEmpty, precompute, and give the whole message again."""
        key = self._public_key
        message = pieces_of(data), framing_for(key._scheme, context, hash)
        self._pool.require_commitment()  # before the message is read
        return key._checked_signature(
            message, self._device, lambda short: self._pool.sign(*short).signature
        )

    def close(self) -> None:
        """Wipe the commitments. The device stays open."""
        self._pool.close()

    def __enter__(self) -> "OnlineSigner":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a signer cannot be copied: a commitment used twice gives the key away")


def _count(name: str, value: int, least: int) -> int:
    if not least <= (count := as_integer(f"the {name}", value)) <= MAX_CAPACITY:
        raise ValueError(f"the {name} must be from {least} to {MAX_CAPACITY}")
    return count
