"""The measured sea."""

from collections.abc import Iterator

from .harness import Figure, Reference, near, run


def buoy_sea(reference: Reference) -> Iterator[Figure]:
    reference.file("buoy/41010.data_spec")
    reference.file("hulls/dtmb5415.stl")
    gauge = run(reference.scene("destroyer.toml")).probes["gauge"]["height"]
    yield near("destroyer.toml: four deviations of the gauge", 4 * gauge.std(), 2.05, 0.1, "m")


CASES = [buoy_sea]
