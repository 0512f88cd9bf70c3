"""Read a live response as the browser does."""

import json
import struct

import numpy as np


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


def _spelled(value):
    return value if isinstance(value, str) else f"{round(float(value), 3) + 0:g}".replace("-", "−")


def caption(response, panel):
    """A panel's caption at the end of the run."""
    drawn, timeline = response["panels"][panel], response["timeline"]
    reading = at_frame(drawn["caption"], timeline["frames"] - 1 if timeline else 0)
    return f"{reading} {drawn['conclusion']}".strip()


def at_frame(value, frame):
    """Fill in the player's stand-ins. Rasters keep all their spikes."""

    def held(rows):
        return rows[min(frame, len(rows) - 1)]

    if isinstance(value, list):
        return [at_frame(item, frame) for item in value]
    if not isinstance(value, dict):
        return value
    match value.get("$"):
        case "row":
            row = (
                held(value["table"])
                if value["index"] is None
                else value["table"][held(value["index"])]
            )
            return [row] * value["repeat"] if value["repeat"] else row
        case "slice":
            start = 0 if value["starts"] is None else held(value["starts"])
            return value["values"][start : held(value["ends"])]
        case "padded":
            row = at_frame(value["values"], frame)
            return np.pad(row, (value["start"], value["length"] - value["start"] - len(row)))
        case "scaled":
            return np.multiply(at_frame(value["values"], frame), value["factor"])
        case "strokes":
            return value["values"]
        case "text":
            parts = [_spelled(part) for part in at_frame(value["values"], frame)]
            return value["template"].replace(":+}", "}").format(*parts)
        case "frame":
            return value["first"] + frame
    return {key: at_frame(item, frame) for key, item in value.items()}
