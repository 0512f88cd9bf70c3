import argparse
import pkgutil
from importlib import import_module

from benchmarks import (
    browser,
    calibration,
    decks,
    hall,
    interfaces,
    learning,
    models,
    phone,
    released,
    sweeps,
    throughput,
)
from dopascope_app.processes import tune_process


def measure_models():
    for module in pkgutil.iter_modules(models.__path__):
        yield from import_module(f"benchmarks.models.{module.name}").measure()


PARTS = {
    "models": measure_models,
    "calibration": calibration.measure,
    "rival-calibration": calibration.measure_rivals,
    "recovery": calibration.measure_recovery,
    "released": released.measure,
    "presets": interfaces.measure_presets,
    "sweeps": sweeps.measure,
    "decks": decks.measure,
    "learning": learning.measure,
    "throughput": throughput.measure,
    "hall": hall.measure,
    "browser": browser.measure,
    "phone": phone.measure,
    "interfaces": interfaces.measure,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--phone-url", help="a running server for `phone`, such as a container")
    arguments = parser.parse_args()
    chosen = arguments.parts or list(PARTS)
    parts = PARTS | {"phone": lambda: phone.measure(arguments.phone_url)}
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    tune_process()
    print("| Measure | Result | Target | Detail |\n|---|---|---|---|")
    for part in chosen:
        for result in parts[part]():
            value = f"{result.value:,.0f}" if result.value >= 100 else f"{result.value:.3g}"
            target = result.target + ("" if result.met else " **missed**")
            print(
                f"| {result.what} | {value} {result.unit} | {target} | {result.detail} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
