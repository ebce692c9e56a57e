"""ML-DSA's key files (RFC 9881)."""

from typing import Any

from pyasn1.type import univ

from zqsig.algorithms import SEED_BYTES, choose
from zqsig.errors import InvalidKey, warn
from zqsig.formats import asn1, der
from zqsig.scheme import KeyFields, KeyFile, Scheme

_PRIVATE_FORMS = asn1.choice(
    {
        "seed": asn1.implicit(0, univ.OctetString()),
        "expanded": univ.OctetString(),
        "both": asn1.sequence({"seed": univ.OctetString(), "expanded": univ.OctetString()}),
    }
)
_ROUND_3_PRIVATE_BYTES = (2528, 4000, 4864)  # its tr has 32 bytes, and ML-DSA's 64


def read(scheme: Scheme, info: der.KeyInfo) -> KeyFields:
    if info.parameters is not None:
        raise InvalidKey("the algorithm has parameters, which RFC 9881 forbids")
    if info.private is None:
        return KeyFields(scheme, info.public)
    # By length first, as bare bytes may look like DER. No conforming form has these lengths.
    if len(info.private) == SEED_BYTES:
        warn("the key does not conform to RFC 9881: its seed lacks the [0] tag")
        return KeyFields(scheme, info.public, seed=info.private)
    if len(info.private) == scheme.private_key_bytes:
        warn("the key does not conform to RFC 9881: its expanded key lacks the inner OCTET STRING")
        return KeyFields(scheme, info.public, expanded=info.private)
    refuse_round_3(info.private)
    form = asn1.parse(info.private, _PRIVATE_FORMS)
    if form is None:
        raise InvalidKey("the private key is in none of RFC 9881's forms: seed, expanded or both")
    parts = form["both"] if form.getName() == "both" else form
    fields = KeyFields(scheme, info.public, **{name: bytes(parts[name]) for name in parts})
    refuse_round_3(fields.expanded or b"")
    return fields


def refuse_round_3(expanded: bytes) -> None:
    if len(expanded) in _ROUND_3_PRIVATE_BYTES:
        raise InvalidKey(
            f"a private key of {len(expanded)} bytes is round-3 Dilithium's, not ML-DSA's"
        )


def write(oid: str, fields: KeyFields, form: str | None) -> KeyFile:
    """The form defaults to the seed, where the key has one."""
    if not fields.is_private:
        return KeyFile("PUBLIC KEY", der.encode_public(oid, fields.public or b""), fields.public)
    raws = {"seed": fields.seed, "expanded": fields.expanded, "both": None}
    form = choose("form", form or ("seed" if fields.seed else "expanded"), {n: n for n in raws})
    if form != "expanded" and fields.seed is None:
        raise ValueError("this key was imported without its seed")
    value: Any = raws[form] or {"seed": fields.seed, "expanded": fields.expanded}
    inner = asn1.encode(_PRIVATE_FORMS, {form: value})
    return KeyFile("PRIVATE KEY", der.encode_private(oid, inner), raws[form])
