"""What the package raises. Other bad arguments raise the built-in ValueError or TypeError."""


class InvalidSignature(Exception):
    """The signature does not belong to this key and message."""


class InvalidKey(ValueError):
    """The bytes are not a usable key of the kind that was wanted."""


class DeviceError(Exception):
    """A device could not be built or reached, or failed during an operation."""
