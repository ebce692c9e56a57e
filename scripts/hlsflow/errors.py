"""The ways in which the flow fails."""


class FlowError(Exception):
    """A failure whose message is complete and meant for the user."""


class UnsupportedError(Exception):
    """A construct that the flow refuses. The interpreter adds the source line."""
