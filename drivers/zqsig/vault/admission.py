"""Refusals that the host makes from a board's status, before a secret goes or anything is lost."""

from zqsig.core.native import check, lib, status_text
from zqsig.errors import Refused
from zqsig.vault.status import Status


def for_identity(now: Status, identity: bytes, replace: bool) -> None:
    _for_provisioning(now)
    if now.identity not in (None, identity) and not replace:
        raise Refused("another identity would void every token made for the board", "has-identity")


def for_own_key(now: Status, slot: int) -> None:
    _for_filling(now, slot)
    if not (now.has_seed or now.has_generator):
        message = f"{status_text(lib.ZQSIG_NO_RANDOMNESS)}: provisioning gives a seed"
        raise Refused(message, "no-randomness")


def for_private_key(now: Status, slot: int, key_hash: bytes) -> None:
    _for_filling(now, slot)
    if any(held.key_hash == key_hash and held.role != "verifying" for held in now.slots.values()):
        check(lib.ZQSIG_DUPLICATE_KEY)


def _for_filling(now: Status, slot: int) -> None:
    _for_provisioning(now)
    if slot in now.slots:
        check(lib.ZQSIG_SLOT_IN_USE)


def _for_provisioning(now: Status) -> None:
    if now.locked:
        check(lib.ZQSIG_LOCKED)
