"""A PKCS#12 store (RFC 7292), which is opened to the DER of its keys and certificates."""

import hashlib
import hmac
from collections.abc import Iterator
from typing import Any

from pyasn1.type import univ
from pyasn1_modules import rfc5652, rfc7292, rfc8018

from zqsig.errors import InvalidKey
from zqsig.formats import asn1, derivation, encryption

_MAX_MAC_KEY_BYTES = 64


class Store:
    """Refuses at once what no passphrase could open, or what would cost too much in all."""

    def __init__(self, der: bytes) -> None:
        store = _parsed(der, rfc7292.PFX())
        if store["authSafe"]["contentType"] != rfc5652.id_data:
            raise InvalidKey("this PKCS#12 store is signed, which zqsig does not read")
        self._safes = _octets(store["authSafe"]["content"])
        self._plain: list[bytes] = []  # a key in it may be encrypted by itself
        self._encrypted: list[encryption.Encrypted] = []
        for safe in _parsed(self._safes, rfc7292.AuthenticatedSafe()):
            if safe["contentType"] == rfc5652.id_data:
                self._plain += _bags(_parsed(_octets(safe["content"]), rfc7292.SafeContents()))
                continue
            sealed = _parsed(safe["content"], rfc5652.EncryptedData())["encryptedContentInfo"]
            _, algorithm, data = sealed.values()
            # Old tools keep only the certificates under this cipher, and the key will do.
            if algorithm["algorithm"] != encryption.RC2_40:
                self._encrypted.append(
                    encryption.parse(algorithm, bytes(data) if data.isValue else b"")
                )
        self._mac = _Mac(store["macData"]) if store["macData"].isValue else None
        if sum(each.kdf.cost for each in (*self._encrypted, self._mac) if each) > 1:
            raise InvalidKey("the parts of this PKCS#12 store ask for too many iterations together")

    def open(self, password: bytes) -> list[bytes] | None:
        """None if the passphrase is wrong."""
        if self._mac and not self._mac.holds(password, self._safes):
            return None
        found = list(self._plain)
        for safe in self._encrypted:
            if (bags := asn1.parse(safe.decrypt(password) or b"", rfc7292.SafeContents())) is None:
                return None
            found += _bags(bags)
        return found


class _Mac:
    def __init__(self, mac: Any) -> None:
        algorithm, self._digest = mac["mac"]["digestAlgorithm"], bytes(mac["mac"]["digest"])
        if algorithm["algorithm"] == rfc8018.id_PBMAC1:  # RFC 9579
            kdf, scheme = _parsed(algorithm["parameters"], rfc8018.PBMAC1_params()).values()
            self._hash, (self.kdf, length) = derivation.hash_of(scheme), derivation.parse(kdf)
        else:
            self._hash, length = derivation.hash_of(algorithm), None
            self.kdf = derivation.pkcs12(self._hash, bytes(mac["macSalt"]), int(mac["iterations"]))
        self._key_bytes = length or hashlib.new(self._hash).digest_size
        derivation.require(self._key_bytes <= _MAX_MAC_KEY_BYTES)

    def holds(self, password: bytes, data: bytes) -> bool:
        key = self.kdf.derive(password, self._key_bytes)
        return hmac.compare_digest(hmac.digest(key, data, self._hash), self._digest)


def _bags(bags: Any) -> Iterator[bytes]:
    for bag in bags:
        if bag["bagId"] == rfc7292.id_pkcs8ShroudedKeyBag:
            encryption.parse_key(bytes(bag["bagValue"]))  # so that it too is refused at once
        if bag["bagId"] in (rfc7292.id_keyBag, rfc7292.id_pkcs8ShroudedKeyBag):
            yield bytes(bag["bagValue"])
        elif bag["bagId"] == rfc7292.id_certBag:
            yield _octets(_parsed(bag["bagValue"], rfc7292.CertBag())["certValue"])


def _octets(der: Any) -> bytes:
    return bytes(_parsed(der, univ.OctetString()))


def _parsed(der: Any, kind: Any) -> Any:
    return asn1.require(der, kind, "PKCS#12 store")
