"""What keeps a slider's move small: neither the subject nor its unchanged picture travels twice."""

import hashlib
import threading
import time

from dopascope.recordings import Recording

IDLE_SECONDS = 60
_MOST_HELD = 12
# transport.js splits a response in the same way.
BLOCK = 8192


class Shelf:
    """The subjects on show, in this worker's memory alone, each under a secret that its page holds.

    One that is gone, or that another worker has, is simply sent again.
    """

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._held: dict[str, tuple[Recording, float]] = {}
        self._lock = threading.Lock()
        self._sweeping = False

    def put(self, ticket: str, subject: Recording) -> None:
        with self._lock:
            self._held.pop(ticket, None)
            self._held[ticket] = subject, time.monotonic() + self._idle_seconds
            if len(self._held) > _MOST_HELD:
                del self._held[next(iter(self._held))]
            if not self._sweeping:
                self._sweeping = True
                threading.Thread(target=self._sweep, daemon=True).start()

    def take(self, ticket: str) -> Recording | None:
        with self._lock:
            return self._held.pop(ticket, (None, 0))[0]

    def _sweep(self) -> None:
        while True:
            with self._lock:
                now = time.monotonic()
                self._held = {key: held for key, held in self._held.items() if held[1] > now}
                if not self._held:
                    self._sweeping = False
                    return
                soonest = min(expiry for _, expiry in self._held.values())
            time.sleep(soonest - now)


def without_known(body: bytes, known: str) -> tuple[bytes, str]:
    """A live response with zeros for the blocks that the page has, and every block's hash.

    The zeros compress to nothing, and the page copies those blocks from its last response.
    """
    start = 4 + int.from_bytes(body[:4], "little")
    blocks = [body[at : at + BLOCK] for at in range(start, len(body), BLOCK)]
    # Proxies refuse long headers.
    hashes = [hashlib.blake2b(block, digest_size=6).hexdigest() for block in blocks[:200]]
    for place, (new, old) in enumerate(zip(hashes, known.split(), strict=False)):
        if new == old:
            blocks[place] = bytes(len(blocks[place]))
    return b"".join([body[:start], *blocks]), " ".join(hashes)
