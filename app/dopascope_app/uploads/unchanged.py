"""Leave out of a live response what the page has already, such as the recording's own picture."""

import hashlib

# transport.js splits a response in the same way.
BLOCK = 8192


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
