"""Any history of a board, under the sanitizers, against a model made of dictionaries."""

from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.sim.native_service import SteppedBoard
from tests.vault.provisioning import IDENTITY, key_of
from zqsig import InvalidToken, Refused, Token, Vault
from zqsig.link import frames
from zqsig.link.device import LinkedDevice
from zqsig.settings import Settings

SLOTS = st.sampled_from([7, 0, 3, 1, 2])
# Few, so that they meet.
KEYS = {
    "signing": [key_of("signing", "ml-dsa-87"), key_of("signing")],
    "activation": [key_of("activation"), key_of("next activation")],
    "root": [key_of("root"), key_of("next root")],
}
WHICH = st.sampled_from([0, 0, 1])
STEPS = st.sampled_from([1, 1, 1, 2**40, 0, -1])  # from the counter that the board has


def entry(role, which):
    return role, KEYS[role][which].public_key().key_hash()


class Board(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.board, self.cleanup = SteppedBoard(), ExitStack()
        self.cleanup.callback(self.board.stop)
        self.cleanup.enter_context(patch.object(frames, "monotonic", self.board.now))
        self.vault = Vault(LinkedDevice(Settings.parse(), frames.Link(self.board, 60, patience=1)))
        self.slots, self.features, self.locked = {}, frozenset(), False
        self.counters = {"activation": 0, "root": 0}

    def teardown(self):
        self.cleanup.close()

    def expect(self, is_allowed, call, *arguments):
        if is_allowed:
            call(*arguments)
        else:
            with pytest.raises((Refused, InvalidToken)):
                call(*arguments)
        return is_allowed

    def are_sound(self, slots):
        has_root = any(role == "root" for role, _ in slots.values())
        return len(set(slots.values())) == len(slots) and (has_root or not self.locked)

    def send(self, role, which, step, make, *details, slots=None):
        if entry(role, 0) not in self.slots.values():  # so that most tokens have a trusted signer
            which = 1 - which
        counter = max(1, self.counters[role] + step)
        token = make(KEYS[role][which], IDENTITY, counter, *details)
        slots = self.slots if slots is None else slots
        holds = entry(role, which) in self.slots.values() and counter > self.counters[role]
        if taken := self.expect(
            holds and self.are_sound(slots), partial(self.vault.apply, replace=True), token
        ):
            self.counters[role], self.slots = counter, slots
        return taken

    @initialize(lock=st.booleans())
    def provision(self, lock):
        self.vault.provision(IDENTITY, seed=bytes(32))
        for slot, role in enumerate(KEYS):
            self.import_key(slot, role, 0)
        if lock:
            self.lock()

    @rule(slot=SLOTS, role=st.sampled_from(list(KEYS)), which=WHICH)
    def import_key(self, slot, role, which):
        key = KEYS[role][which] if role == "signing" else KEYS[role][which].public_key()
        after = self.slots | {slot: entry(role, which)}
        is_allowed = not self.locked and slot not in self.slots and self.are_sound(after)
        if self.expect(is_allowed, self.vault.import_key, slot, key, role):
            self.slots = after

    @rule(slot=SLOTS)
    def erase(self, slot):
        if self.expect(not self.locked and slot in self.slots, self.vault.erase, slot):
            del self.slots[slot]

    @precondition(lambda self: not self.locked)
    @rule()
    def lock(self):
        has_root = any(role == "root" for role, _ in self.slots.values())
        self.locked = self.expect(has_root, self.vault.lock)

    @rule(which=WHICH, step=STEPS, features=st.frozensets(st.integers(0, 255), max_size=4))
    def activate(self, which, step, features):
        if self.send("activation", which, step, Token.activate, features):
            self.features = features

    @rule(
        which=WHICH, step=STEPS, slot=SLOTS, role=st.sampled_from(["root", "activation"]), new=WHICH
    )
    def rotate(self, which, step, slot, role, new):
        details = slot, KEYS[role][new].public_key(), role
        self.send(
            "root", which, step, Token.trust, *details, slots=self.slots | {slot: entry(role, new)}
        )

    @rule(which=WHICH, step=STEPS, slot=SLOTS)
    def revoke(self, which, step, slot):
        rest = {number: held for number, held in self.slots.items() if number != slot}
        self.send("root", which, step, Token.erase, slot, slots=rest)

    @rule(which=WHICH, step=STEPS, to=st.integers(0, 3))
    def rewind(self, which, step, to):
        if self.send("root", which, step, Token.rewind, to):
            self.counters["activation"] = to

    @rule(slot=SLOTS, message=st.binary(max_size=8))
    def sign(self, slot, message):
        owners = {entry("signing", which): key for which, key in enumerate(KEYS["signing"])}
        if owner := owners.get(self.slots.get(slot)):
            owner.public_key().verify(self.vault.sign(slot, message), message)
        else:
            self.expect(False, self.vault.sign, slot, message)

    @rule()
    def restart(self):
        self.board.restart()

    @invariant()
    def the_board_agrees(self):
        now = self.vault.status()
        assert {number: (s.role, s.key_hash) for number, s in now.slots.items()} == self.slots
        assert (now.locked, now.features) == (self.locked, self.features)
        assert {"activation": now.activation_counter, "root": now.root_counter} == self.counters


TestBoard = Board.TestCase
TestBoard.settings = settings(max_examples=30, stateful_step_count=15)
