"""Sound keys and signatures, for the targets whose input is a list of edits."""

from functools import cache
from unittest.mock import patch

from tests.sim.conversation import CONVERSATION, KEYS, MESSAGE, SIGNATURE
from tests.stream import wire
from zqsig import PrivateKey
from zqsig.core.algorithms import HASHES
from zqsig.core.messages import Form, Framing
from zqsig.device.host import HostDevice
from zqsig.protocol import NONCE_BYTES, Request, string
from zqsig.schemes import bliss, glp, kem, mldsa
from zqsig.vault.layout import ROLES
from zqsig.vault.tokens import Token

MAX_PARTS = 6  # as in fuzz.h
MLDSA, BLISS, GLP, KEM = range(4)  # as in schemes.h
SEED, IDENTITY = bytes(32), bytes(16)
PURE = Framing(context=b"boot")
PREHASH = Framing(Form.PREHASH, b"boot", HASHES["sha256"])


def _once(generator):
    return cache(lambda: list(generator()))


def packed(specimens):
    """The file that fuzz.c loads."""
    padded = ((*parts, *[b""] * (MAX_PARTS - len(parts))) for parts in specimens)
    return b"".join(len(part).to_bytes(4, "little") + part for parts in padded for part in parts)


def _framing_bytes(framing):
    return bytes([framing.form, framing.hash.code if framing.hash else 0])


@_once
def streams():
    sendings = [wire.honest(name) for name in (*wire.KINDS, "ml-dsa-65", "slh-dsa-sha2-128s")]
    for name in ("ml-dsa-44", "slh-dsa-sha2-128s"):
        sendings += [wire.honest(name, framing=f) for f in (PURE, PREHASH, Framing(Form.INTERNAL))]
    sendings.append(wire.honest("ml-dsa-44", bytes(range(64)), Framing(Form.MU)))
    falcon = wire.honest("falcon-512")
    sendings.append(falcon.but(signature=falcon.signature.ljust(666, b"\0")))
    for sent in sendings:
        edited = sent.signature, sent.key, sent.message, sent.framing.context
        yield *edited, sent.name.encode(), _framing_bytes(sent.framing)


def _signing_schemes():
    """Each, and the bytes that name it to a target."""
    for family, module in ((MLDSA, mldsa), (BLISS, bliss), (GLP, glp)):
        for scheme in module.SETS:
            yield scheme, bytes([family, scheme.code])


@_once
def signatures():
    with HostDevice() as host:
        for scheme, name in _signing_schemes():
            keys = scheme.keygen(host, SEED)
            framings = {
                MLDSA: [PURE, PREHASH, Framing(Form.INTERNAL), Framing(Form.MU)],
                BLISS: [Framing(Form.PREHASH, hash=HASHES[h]) for h in ("sha512", "shake256")],
                GLP: [Framing()],
            }
            for framing in framings[name[0]]:
                message, framed = bytes(range(64)), _framing_bytes(framing)
                signature = scheme.sign(host, keys.private_key, [message], framing, SEED).signature
                if name[0] == BLISS:
                    framed = bytes([0, framing.hash.code])  # the library hashes the message
                elif framing.hash:
                    message = host.digest(framing.hash, [message])
                yield signature, keys.public_key, message, framing.context, name, framed


@_once
def keys():
    with HostDevice() as host:
        for scheme, name in _signing_schemes():
            public, private = scheme.keygen(host, SEED)
            yield private, public, b"", b"", name
            if name[0] != MLDSA:  # whose public keys are any bytes of the right length
                yield public, public, b"", b"", name
        for scheme in kem.SETS:
            public, private = scheme.keygen(host, bytes(range(64)))
            secret, ciphertext = scheme.encapsulate(host, public, SEED)
            yield ciphertext, private, public, secret, bytes([KEM, scheme.code])


@cache
def tokens():
    activation, root = (PrivateKey.from_seed_bytes("ml-dsa-44", bytes([n]) * 32) for n in (1, 2))
    with patch("os.urandom", bytes):  # the same each time, so that a finding replays
        return Token.activate(activation, IDENTITY, 1, [7]), Token.erase(root, IDENTITY, 1, 2)


def _token_requests(token):
    signer, signature = token.signer, token._signature
    sent = signature[:32] + signer.public_bytes("raw") + signature[32:]
    yield Request.TOKEN_START, string(token._order) + string(signer.key_hash())
    yield Request.TOKEN_TAKE, string(sent)
    yield Request.TOKEN_FINISH, b""


def _vault_requests():
    """With every role and the lock, in an order in which all of them are accepted."""
    activation, root = (string(token.signer.key_hash()) for token in tokens())
    yield Request.PROVISION, string(IDENTITY) + string(SEED)
    yield Request.SLOT_IMPORT, bytes([0, ROLES["root"], 44]) + root
    yield Request.SLOT_IMPORT, bytes([1, ROLES["activation"], 44]) + activation
    yield Request.SLOT_IMPORT, bytes([2, ROLES["verifying"], 44]) + string(KEYS.public_key)
    yield Request.SLOT_VERIFY, bytes([2, 0]) + MESSAGE + string(SIGNATURE.signature)
    yield Request.SLOT_IMPORT, bytes([3, ROLES["signing"], 44]) + string(KEYS.private_key)
    yield Request.SLOT_SIGN, bytes([3, 0]) + MESSAGE + bytes([0]) + string(b"")
    yield Request.SLOT_GENERATE, bytes([4, 0, 44]) + string(b"")
    yield Request.SLOT_PUBLIC_KEY, bytes([4])
    yield Request.SLOT_ERASE, bytes([4])
    yield Request.LOCK, b""
    yield Request.ADD_RANDOM, string(SEED)
    for token in tokens():
        yield from _token_requests(token)
    yield Request.STATUS, b""


@_once
def frames():
    link = (Request.HELLO, bytes(NONCE_BYTES)), (Request.PING, b"")
    plain = [(kind, payload) for kind, payload in CONVERSATION.items() if kind < Request.STATUS]
    for kind, payload in (*link, *plain, *_vault_requests()):
        yield payload, bytes([kind])
