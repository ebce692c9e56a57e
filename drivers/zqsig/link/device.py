"""A Device whose service is at the far end of a link."""

from zqsig._native import check
from zqsig.device import Device
from zqsig.link.frames import Link
from zqsig.link.protocol import Reply, Request
from zqsig.settings import Settings


class LinkedDevice(Device):
    """Takes over the link."""

    def __init__(self, settings: Settings, link: Link) -> None:
        self.link = link
        try:
            greeting = link.request(Request.HELLO).unless_refused(Request.HELLO)
            check(greeting.status)
            super().__init__(settings, greeting.number(2))
        except BaseException:
            link.stream.close()
            raise

    def close(self) -> None:
        # After a failure on the link, waiting on it again would only hide the first error.
        if self.link.awaiting_reply:
            self.held = None
        super().close()

    def _exchange(self, kind: Request, payload: bytes) -> Reply:
        return self.link.request(kind, payload)

    def _disconnect(self) -> None:
        self.link.stream.close()
