"""The sender chooses every byte, and when to stop."""

from itertools import accumulate
from random import Random

import pytest

from tests.package import reference
from tests.stream.wire import KINDS, MESSAGE, flipped, honest, sending
from zqsig import PrivateKey, PublicKey
from zqsig.core.algorithms import HASHES
from zqsig.core.messages import Form, Framing
from zqsig.core.native import lib
from zqsig.schemes import STREAMED

OK, INVALID, WRONG_KEY = lib.ZQSIG_OK, lib.ZQSIG_INVALID_SIGNATURE, lib.ZQSIG_WRONG_KEY
SHORT, SURPLUS = lib.ZQSIG_STREAM_SHORT, lib.ZQSIG_STREAM_SURPLUS
SOUND, TIMES_OUT, ZEROS, ONES = 1, 2, 3, 4  # receiver.c's Keccak cores
WITH_KECCAK = ("ml-dsa-44", "dilithium2", "falcon-512", "slh-dsa-shake-128f", "gemss-128")


def borders(sent):
    return [0, *accumulate(len(data) for _, _, data in sent.runs())]


@pytest.mark.parametrize("name", STREAMED)
def test_chunks_of_any_size_give_the_same_verdict(receive, name):
    good = honest(name)
    for sent, verdict in ((good, OK), (good.but(message=flipped(MESSAGE, 3)), INVALID)):
        assert [receive(sent, chunk=chunk).verdict for chunk in (1, 61, 2**31)] == [verdict] * 3


@pytest.mark.parametrize("name", STREAMED)
def test_a_cut_after_any_byte_gives_no_verdict(receive, name):
    """Before each chunk the receiver asks a copy of the stream for its verdict."""
    sent = honest(name)
    assert receive(sent, chunk=1).early_verdicts == len(sent.wire())


@pytest.mark.parametrize("name", KINDS)
def test_a_stream_that_ends_at_or_beside_a_border_is_short(receive, name):
    sent = honest(name)
    wire = sent.wire()
    cuts = {border + step for border in borders(sent) for step in (-1, 0, 1)} & {*range(len(wire))}
    assert len(cuts) >= 9
    assert {receive(sent, wire[:cut]).verdict for cut in cuts} == {SHORT}


@pytest.mark.parametrize("name", KINDS)
def test_surplus_bytes_undo_a_good_verdict(receive, name):
    sent = honest(name)
    wire = sent.wire()
    for surplus, chunk in ((b"\0", 2**31), (b"\0", len(wire)), (wire, 4096)):
        assert receive(sent, wire + surplus, chunk=chunk).verdict == SURPLUS


@pytest.mark.parametrize("name", KINDS)
def test_a_signature_of_another_length_is_invalid(receive, name):
    sent = honest(name)
    for signature in (b"", sent.signature[:-1], sent.signature + b"\1", sent.signature * 2000):
        assert receive(sent.but(signature=signature), b"\0" * 2000).verdict == INVALID


@pytest.mark.parametrize("name", KINDS)
def test_a_good_signature_under_another_key_is_refused(receive, name):
    trusted, other = honest(name), honest(name, seed=1)
    assert receive(other).verdict == OK
    assert receive(other.but(key_hash=trusted.key_hash)).verdict == WRONG_KEY
    for place in (0, len(trusted.key_hash) - 1):
        assert receive(trusted.but(key_hash=flipped(trusted.key_hash, place))).verdict == WRONG_KEY


@pytest.mark.parametrize("name", reference.SETS)
def test_signing_the_trusted_mu_under_another_key_is_refused(receive, name):
    trusted, own = honest(name), PrivateKey.from_seed_bytes(name, reference.SEED)
    mu = PublicKey.from_public_bytes(name, trusted.key).mu(MESSAGE)
    key, signature = own.public_key().public_bytes("raw"), own.sign_mu(mu, deterministic=True)
    assert receive(sending(name, key, signature, mu, Framing(Form.MU))).verdict == OK
    assert receive(trusted.but(key=key, signature=signature)).verdict == WRONG_KEY


@pytest.mark.parametrize("name", KINDS)
def test_a_wrong_key_is_refused_as_soon_as_it_is_whole(receive, name):
    sent = honest(name)
    wire = sent.wire()
    wire = wire[: wire.index(sent.key) + len(sent.key)]
    assert receive(sent.but(key_hash=flipped(sent.key_hash, 0)), wire).verdict == WRONG_KEY


@pytest.mark.parametrize("changed_pass", range(4))
def test_a_key_that_changes_in_one_pass_is_refused(receive, changed_pass):
    sent = honest("gemss-128")
    wire, (start, end) = sent.wire(), borders(sent)[2 + changed_pass :][:2]
    # The signature has x[k] = 0 in pass k + 1 mod 4, so that this column adds nothing there.
    idle = 20 * (1 + (changed_pass + 1) % 4)
    for place in (start, start + idle, end - 2175, end - 1):
        assert receive(sent, flipped(wire, place)).verdict == WRONG_KEY
    other = wire[:start] + honest("gemss-128", seed=1).key + wire[end:]
    assert receive(sent, other).verdict == WRONG_KEY


@pytest.mark.parametrize("name", KINDS)
def test_no_changed_bit_and_no_other_order_is_accepted(receive, name):
    sent, chance = honest(name), Random(name)
    wire, runs = sent.wire(), [data for _, _, data in sent.runs()]
    places = [place for border in borders(sent)[:-1] for place in (border, border - 1)]
    places += chance.sample(range(len(wire)), 4 if len(wire) > 10_000 else 40)
    wires = [flipped(wire, place, chance.randrange(8)) for place in places]
    wires += [b"".join(runs[1:] + runs[:1]), b"".join(reversed(runs))]
    wires += [bytes(len(wire)), b"\xff" * len(wire), chance.randbytes(len(wire))]
    assert {receive(sent, each, chunk=997).verdict for each in wires} <= {INVALID, WRONG_KEY}


@pytest.mark.parametrize("name", KINDS)
def test_a_signature_of_all_zeros_or_all_ones_is_invalid(receive, name):
    sent = honest(name)
    for byte in (b"\0", b"\xff"):
        assert receive(sent.but(signature=byte * len(sent.signature))).verdict == INVALID


def test_the_first_error_sticks_whatever_follows(receive):
    sent = honest("slh-dsa-sha2-128f")
    wrong_key = flipped(sent.key, 0)
    for rest in (b"", sent.wire()[len(wrong_key) :], sent.wire()):
        answer = receive(sent, wrong_key + rest, chunk=1)
        assert (answer.verdict, answer.early_verdicts) == (WRONG_KEY, len(wrong_key))


@pytest.mark.parametrize("name", ["ml-dsa-65", "slh-dsa-sha2-128f", "slh-dsa-shake-128f"])
def test_only_the_context_or_the_message_can_stop_a_replay(receive, name):
    framing = Framing(context=b"c" * 255)
    sent = honest(name, framing=framing)
    assert [receive(sent).verdict for _ in range(2)] == [OK, OK]
    assert receive(sent.but(message=MESSAGE[:-1] + b"8")).verdict == INVALID
    for other in (Framing(), Framing(context=b"c" * 254), Framing(Form.INTERNAL)):
        assert receive(sent.but(framing=other)).verdict == INVALID
    m_prime = reference.framed(MESSAGE, framing.context)
    assert receive(sent.but(message=m_prime, framing=Framing(Form.INTERNAL))).verdict == OK


@pytest.mark.parametrize("name", ["ml-dsa-44", "slh-dsa-sha2-128f"])
def test_a_digest_is_bound_to_its_hash(receive, name):
    sent = honest(name, framing=Framing(Form.PREHASH, b"c" * 255, HASHES["sha256"]))
    assert receive(sent).verdict == OK
    for other in (
        Framing(Form.PREHASH, b"c" * 255, HASHES["sha3-256"]),
        Framing(context=b"c" * 255),
    ):
        assert receive(sent.but(framing=other)).verdict == INVALID


@pytest.mark.parametrize("name", WITH_KECCAK)
def test_any_failure_of_the_keccak_core_is_the_verdict(receive, name):
    sent = honest(name)
    verdict, _, calls = receive(sent, core=SOUND)
    assert (verdict, calls > 0) == (OK, True)
    tried = range(1, calls + 1) if calls < 200 else [*range(1, 300), *range(calls - 9, calls + 1)]
    verdicts = {receive(sent, core=TIMES_OUT, first_bad_call=call).verdict for call in tried}
    assert verdicts == {lib.ZQSIG_ACCEL_TIMEOUT}


@pytest.mark.parametrize("core", [ZEROS, ONES])
@pytest.mark.parametrize("name", WITH_KECCAK)
def test_a_stuck_keccak_core_neither_accepts_nor_hangs(receive, name, core):
    sent = honest(name)
    calls = receive(sent, core=SOUND).core_calls
    for call in (1, calls // 2, calls):
        assert receive(sent, core=core, first_bad_call=call).verdict != OK


def test_a_core_that_dies_at_the_last_hash_does_not_accept_a_zero_challenge(receive):
    good = honest("ml-dsa-44")
    sent = good.but(signature=bytes(32) + good.signature[32:])
    calls = receive(sent, core=SOUND).core_calls
    assert receive(sent, core=ZEROS, first_bad_call=calls).verdict == INVALID
