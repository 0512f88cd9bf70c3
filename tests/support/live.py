"""Read a live response as the browser does."""

import json
import struct

import numpy as np

from dopascope_app.figures.frames import at_frame


def decode(body):
    (length,) = struct.unpack_from("<I", body)
    arrays = body[4 + length :]

    def unpack(item):
        if item.get("$") != "array":
            return item
        shape, kind = item["shape"], "<" + item["type"]
        if "columns" not in item:
            return np.frombuffer(arrays, kind, np.prod(shape), item["at"]).reshape(shape)
        first, last = item["columns"]
        changes = np.frombuffer(arrays, kind, shape[0] * (last - first), item["at"])
        levels = changes.reshape(shape[0], last - first).cumsum(axis=0, dtype=np.int16)
        table = np.zeros((shape[0], np.prod(shape[1:])))
        table[:, first:last] = np.where(levels == -32768, np.nan, levels * item["scale"])
        return table.reshape(shape)

    return json.loads(body[4 : 4 + length], object_hook=unpack)


def caption(response, panel):
    """A panel's caption at the end of the run."""
    drawn, timeline = response["panels"][panel], response["timeline"]
    reading = at_frame(drawn["caption"], timeline["frames"] - 1 if timeline else 0)
    return f"{reading} {drawn['conclusion']}".strip()
