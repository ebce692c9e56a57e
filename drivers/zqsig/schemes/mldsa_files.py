"""ML-DSA's key files (RFC 9881)."""

from pyasn1.codec.der import encoder
from pyasn1.type import univ

from zqsig import der
from zqsig.algorithms import choose
from zqsig.errors import InvalidKey
from zqsig.scheme import KeyFields, KeyFile, Scheme

_PRIVATE_FORMS = der.choice(
    {
        "seed": der.implicit(0, univ.OctetString()),
        "expanded": univ.OctetString(),
        "both": der.sequence({"seed": univ.OctetString(), "expanded": univ.OctetString()}),
    }
)


def read(scheme: Scheme, info: der.KeyInfo) -> KeyFields:
    if info.parameters is not None:
        raise InvalidKey("the algorithm has parameters, which RFC 9881 forbids")
    if info.private is None:
        return KeyFields(scheme, info.public)
    form = der.parse(info.private, _PRIVATE_FORMS)
    if form is None:
        raise InvalidKey("the private key is in none of RFC 9881's forms: seed, expanded or both")
    parts = form["both"] if form.getName() == "both" else form
    return KeyFields(scheme, info.public, **{name: bytes(parts[name]) for name in parts})


def write(oid: str, fields: KeyFields, form: str | None) -> KeyFile:
    """The form defaults to the seed, where the key has one."""
    if not fields.is_private:
        return KeyFile("PUBLIC KEY", der.encode_public(oid, fields.public or b""), fields.public)
    raws = {"seed": fields.seed, "expanded": fields.expanded, "both": None}
    form = choose("form", form or ("seed" if fields.seed else "expanded"), {n: n for n in raws})
    if form != "expanded" and fields.seed is None:
        raise ValueError("this key was imported without its seed")
    value = _PRIVATE_FORMS.clone()
    if form == "both":
        value["both"]["seed"], value["both"]["expanded"] = fields.seed, fields.expanded
    else:
        value[form] = raws[form]
    return KeyFile("PRIVATE KEY", der.encode_private(oid, encoder.encode(value)), raws[form])
