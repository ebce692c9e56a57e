"""The key files of ML-DSA (RFC 9881) and ML-KEM, whose private keys have the same three forms."""

from typing import Any

from pyasn1.type import namedtype, tag, univ

from zqsig.core.algorithms import choose
from zqsig.errors import InvalidKey, warn
from zqsig.formats import asn1, der
from zqsig.schemes.parameter_set import KeyFields, KeyFile, ParameterSet


def _named(**kinds: Any) -> Any:
    return namedtype.NamedTypes(*(namedtype.NamedType(*each) for each in kinds.items()))


_OCTETS = univ.OctetString()
_PRIVATE_FORMS = univ.Choice(
    componentType=_named(
        seed=_OCTETS.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, 0)),
        expanded=_OCTETS,
        both=univ.Sequence(componentType=_named(seed=_OCTETS, expanded=_OCTETS)),
    )
)
_ROUND_3_PRIVATE_BYTES = (2528, 4000, 4864)  # its tr has 32 bytes, and ML-DSA's 64


def read(scheme: ParameterSet, info: der.KeyInfo) -> KeyFields:
    if info.private is None:
        return KeyFields(scheme, info.public)
    # By length first, as bare bytes may look like DER. No conforming form has these lengths.
    parts, split = {"expanded": info.private}, scheme.private_key_bytes
    with_public = split + scheme.public_key_bytes
    if len(info.private) == split:
        warn("the key does not conform: its expanded key lacks the inner OCTET STRING")
    elif len(info.private) not in (scheme.seed_bytes, with_public, *_ROUND_3_PRIVATE_BYTES):
        if (form := asn1.parse(info.private, _PRIVATE_FORMS)) is None:
            raise InvalidKey("the private key is in none of its forms: seed, expanded or both")
        chosen = form["both"] if form.getName() == "both" else form
        parts = {name: bytes(chosen[name]) for name in chosen}
    expanded = parts.get("expanded", b"")
    refuse_round_3(expanded)
    if "seed" not in parts and len(expanded) == scheme.seed_bytes:
        warn("the key does not conform: its seed lacks the [0] tag")
        return KeyFields(scheme, info.public, seed=expanded)
    if len(expanded) == with_public:  # as Open Quantum Safe writes it
        if info.public not in (None, expanded[split:]):
            raise InvalidKey("the key is inconsistent: it holds two different public keys")
        return KeyFields(scheme, expanded[split:], parts.get("seed"), expanded[:split])
    return KeyFields(scheme, info.public, **parts)


def refuse_round_3(expanded: bytes) -> None:
    if len(expanded) in _ROUND_3_PRIVATE_BYTES:
        raise InvalidKey(
            f"a private key of {len(expanded)} bytes is round-3 Dilithium's, not ML-DSA's"
        )


def write(fields: KeyFields, form: str | None) -> KeyFile:
    """The form defaults to the seed, where the key has one. Without an identifier it is raw."""
    raws = {"seed": fields.seed, "expanded": fields.expanded, "both": None}
    default = "seed" if fields.seed else "expanded"
    form = choose("form", default if form is None else form, {name: name for name in raws})
    if form != "expanded" and fields.seed is None:
        raise ValueError("this key was imported without its seed")
    value: Any = raws[form] or {"seed": fields.seed, "expanded": fields.expanded}
    inner, oids = asn1.encode(_PRIVATE_FORMS, {form: value}), fields.scheme.oids
    return KeyFile("PRIVATE KEY", der.encode_private(oids[0], inner) if oids else b"", raws[form])
