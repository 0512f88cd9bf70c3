"""A small study on disk, whose responses grow with the trial and with the wait before it."""

import numpy as np
import pandas as pd

DAYS = {"A1": (1, 2, 10), "A2": (1, 2), "B7": (1, 3), "B10": (1, 2)}
KEYS = {
    "event": "reward",
    "signal": "signal",
    "control": "iso",
    "window_start": -1,
    "window_end": 2,
}


def write(folder, trials=24):
    """Returns each trial's true response, the height of a pulse from 0.2 to 0.8 s."""
    rng, truth, time = np.random.default_rng(0), [], np.arange(0, 8 * trials + 10, 0.1).round(1)
    for brightness, (animal, days) in enumerate(DAYS.items(), start=1):
        for count, day in enumerate(days):
            waits = rng.integers(40, 80, trials) / 10
            number = count * trials + np.arange(trials) + 1
            size = brightness * (1 + 0.01 * number + 0.2 * waits + 0.2 * rng.normal(size=trials))
            since = time - waits.cumsum()[:, None]
            artefact = 50 + 3 * np.sin(time / 3.3)
            signal = size @ ((since > 0.15) & (since < 0.85)) + 2 * artefact
            place = folder / animal / f"Day{day}"
            place.mkdir(parents=True)
            trace = pd.DataFrame({"time": time, "signal": signal, "iso": artefact})
            trace.to_csv(place / "trace.csv", index=False)
            log = pd.DataFrame({"event": "reward", "time": waits.cumsum().round(1)})
            log.to_csv(place / "events.csv", index=False)
            waits[0] = np.nan
            columns = {"trial_number": number, "previous_interval": waits, "size": size}
            truth.append(pd.DataFrame({"animal": animal, **columns}))
    return pd.concat(truth, ignore_index=True)
