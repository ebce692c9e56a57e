"""The C library against independent statements of the schemes, and each of its checks alone."""

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from tests.kem.model import MODELS, decompress, pack, shake, transforms, unpack
from zqsig import InvalidKey, KemPrivateKey, KemPublicKey
from zqsig.schemes import KEMS

every_set = pytest.mark.parametrize("name", MODELS)


def drawn(number):
    """A seed, and the randomness of an encapsulation."""
    stream = shake(b"kem test %d" % number, 96)
    return stream[:64], stream[64:]


def private_key(model, secret, public):
    return secret + public + model.key_hash(public) + b"z" * 32


def with_coefficient(model, key, index, value):
    values = unpack(key[: model.packed_bytes], model.key_bits)
    values[index] = value
    return pack(values, model.key_bits) + key[model.packed_bytes :]


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


@every_set
def test_every_byte_is_the_model_s(host, name):
    scheme, model = KEMS[name], MODELS[name]
    for number in range(8):
        seed, random = drawn(number)
        public, private = scheme.keygen(host, seed)
        assert (public, private) == model.keygen(seed)
        secret, ciphertext = scheme.encapsulate(host, public, random)
        assert (secret, ciphertext) == model.encapsulate(public, random)
        assert scheme.decapsulate(host, private, ciphertext) == secret
        junk = [bytes(len(ciphertext)), b"\xff" * len(ciphertext), shake(seed, len(ciphertext))]
        bad = junk[number % 3]
        assert scheme.decapsulate(host, private, bad) == model.decapsulate(private, bad) != secret


@pytest.mark.parametrize("size", [768, 1024])
def test_ml_kem_works_with_cryptography(size):
    for number in range(50):
        seed, _ = drawn(number)
        ours = KemPrivateKey.from_seed_bytes(f"ml-kem-{size}", seed)
        theirs = getattr(mlkem, f"MLKEM{size}PrivateKey").from_seed_bytes(seed)
        assert ours.public_key().public_bytes("raw") == theirs.public_key().public_bytes_raw()
        assert ours.private_bytes("raw") == theirs.private_bytes_raw()
        for sender, receiver in ((ours, theirs), (theirs, ours)):
            secret, ciphertext = sender.public_key().encapsulate()
            assert receiver.decapsulate(ciphertext) == secret
        spoilt = flipped(ciphertext, 173 * number)
        assert ours.decapsulate(spoilt) == theirs.decapsulate(spoilt) != secret


@every_set
def test_the_largest_public_keys_overflow_nothing(host, name):
    scheme, model = KEMS[name], MODELS[name]
    count, top = model.packed_bytes * 8 // model.key_bits, model.q - 1
    for pattern in ([top], [top, 0], [top // 2], [top // 2, top // 2 + 1]):
        public = pack(np.resize(pattern, count), model.key_bits) + bytes(32)
        assert scheme.encapsulate(host, public, bytes(32)) == model.encapsulate(public, bytes(32))


@every_set
def test_a_coefficient_of_q_is_refused_anywhere_in_a_public_key(host, name):
    scheme, model = KEMS[name], MODELS[name]
    public, private = scheme.keygen(host, drawn(0)[0])
    count = model.packed_bytes * 8 // model.key_bits
    for index in [*range(0, count, 63), count - 1]:
        scheme.check_public_key(with_coefficient(model, public, index, model.q - 1))
        for value in (model.q, 2**model.key_bits - 1):
            key = with_coefficient(model, public, index, value)
            with pytest.raises(InvalidKey, match="modulus"):
                scheme.check_public_key(key)
            with pytest.raises(InvalidKey, match="modulus"):
                scheme.encapsulate(host, key, bytes(32))
            with pytest.raises(InvalidKey, match="modulus"):
                scheme.public_key(host, private_key(model, private[: model.packed_bytes], key))


@every_set
def test_a_private_key_must_hold_its_public_key_s_hash(host, name):
    scheme, model = KEMS[name], MODELS[name]
    public, private = scheme.keygen(host, drawn(0)[0])
    assert scheme.public_key(host, private) == public
    end = len(private) - 32
    for place in (model.packed_bytes, end - 33, *range(end - 32, end)):
        key = flipped(private, 8 * place)
        with pytest.raises(InvalidKey, match="hash"):
            scheme.public_key(host, key)
        with pytest.raises(InvalidKey, match="hash"):
            scheme.decapsulate(host, key, bytes(scheme.ciphertext_bytes))


@every_set
def test_every_byte_of_a_ciphertext_is_compared(host, name):
    """A secret of zero ignores u, and the last bit of a field of v is within the noise. So each
    change leaves the message alone, and only the comparison of that one byte can see it."""
    scheme, model = KEMS[name], MODELS[name]
    zeros = bytes(model.packed_bytes)
    public = zeros + b"seed" * 8
    count = model.packed_bytes * 8 // model.key_bits
    zero_as_q = pack(np.full(count, model.q), model.key_bits)  # zero bytes are a wiped key
    private = private_key(model, zero_as_q, public)
    secret, ciphertext = scheme.encapsulate(host, public, drawn(0)[1])
    assert scheme.decapsulate(host, private, ciphertext) == secret
    message = model.decrypt(private, ciphertext)
    v_start = model.packed_bytes * model.u_bits // model.key_bits
    for place in range(len(ciphertext)):
        in_v = v_start <= place < len(ciphertext) - model.confirmation_bytes
        bit = 8 * (v_start - place) % model.v_bits if in_v else place // 4 % 8
        spoilt = flipped(ciphertext, 8 * place + bit)
        assert place % 61 or model.decrypt(private, spoilt) == message
        assert scheme.decapsulate(host, private, spoilt) == model.rejection(private, spoilt), place


@every_set
def test_a_secret_coefficient_counts_mod_q(host, name):
    scheme, model = KEMS[name], MODELS[name]
    seed, random = drawn(0)
    public, private = scheme.keygen(host, seed)
    values = unpack(private[: model.packed_bytes], model.key_bits)
    small = np.flatnonzero(values + model.q < 2**model.key_bits)
    assert len(small) > 50
    raised = with_coefficient(model, private, small, values[small] + model.q)
    secret, ciphertext = scheme.encapsulate(host, public, random)
    assert scheme.decapsulate(host, raised, ciphertext) == secret


@pytest.mark.parametrize("name", ["newhope-512", "newhope-1024"])
@pytest.mark.parametrize("side", [1, -1])
def test_newhope_decodes_up_to_its_threshold_exactly(host, name, side):
    """The secret is chosen so that the distances of each bit add up to just what is wanted."""
    scheme, model = KEMS[name], MODELS[name]
    n, q, split = model.n, model.q, model.packed_bytes
    public, private = scheme.keygen(host, drawn(0)[0])
    sent = (scheme.encapsulate(host, public, drawn(number)[1]) for number in range(9))
    secret, ciphertext = next(each for each in sent if unpack(each[1][:split], 14).all())
    inverse_u = [pow(int(value), -1, q) for value in unpack(ciphertext[:split], 14)]
    v = decompress(unpack(ciphertext[split:-32], 3), 3, q)
    bits = unpack(model.decrypt(private, ciphertext), 1)

    def opened(sums):
        copies = n // 256
        distances = np.concatenate([(sums + i) // copies for i in range(copies)])
        s = transforms(model.gamma, q, n)[0] @ (v + q // 2 + side * distances) % q * inverse_u % q
        return scheme.decapsulate(host, pack(s, 14) + private[split:], ciphertext)

    edge = {512: 6144, 1024: 12289}[n] - bits
    assert opened(edge) == secret
    for bit, step in ((0, -1), (1, 1)):
        over = edge + step * (np.arange(256) == list(bits).index(bit))
        assert opened(over) == model.rejection(private, ciphertext)


@pytest.mark.filterwarnings("ignore:NewHope")
@every_set
def test_an_imported_key_must_open_what_its_public_key_sends(name):
    key, other = (KemPrivateKey.from_seed_bytes(name, drawn(i)[0]) for i in (0, 1))
    expanded, split = key.private_bytes("raw", "expanded"), MODELS[name].packed_bytes
    public = KemPublicKey.from_public_bytes(name, expanded[split:-64])
    assert KemPrivateKey.from_expanded_bytes(name, expanded).public_key() == public
    mixed = other.private_bytes("raw", "expanded")[:split] + expanded[split:]
    with pytest.raises(InvalidKey, match="inconsistent"):
        KemPrivateKey.from_expanded_bytes(name, mixed)
