"""A half-submerged sphere: dropped in a tank, and shaken in theory."""

from collections.abc import Iterator

import numpy as np

import halocline.mujoco

from .harness import Array, Figure, Reference, at_most, near, run

DROP = 0.03
RECORD_TIME_UNIT = 0.7561


def _period(times: Array, heave: Array) -> float:
    """From the first six crossings of the resting level."""
    before = np.flatnonzero(heave[:-1] * heave[1:] < 0)[:6]
    crossings = times[before] + np.diff(times)[before] * heave[before] / -np.diff(heave)[before]
    return float(2 * np.polyfit(np.arange(len(crossings)), crossings, 1)[0])


def sphere_drop(reference: Reference) -> Iterator[Figure]:
    scaled_times, measured = np.loadtxt(reference.file("sphere_drop/drop_30mm.txt"))[:, :2].T
    sphere = run(reference.scene("sphere_drop.toml")).bodies["sphere"]
    times = scaled_times * RECORD_TIME_UNIT
    heave = np.interp(times, sphere["time"], sphere["z"]) / DROP
    yield near(
        "sphere_drop.toml: period", _period(times, heave), _period(times, measured), 0.04, "s"
    )
    error = np.sqrt(np.mean((heave - measured) ** 2))
    yield at_most("sphere_drop.toml: RMS error over the drop", error, 0.07)


def _shaken(ka: float) -> tuple[float, float]:
    """Added mass and damping over ω of a unit hemisphere, over the mass that it displaces."""
    omega, steps, mass, amplitude = np.sqrt(ka * 9.81), 100, 1e12, 1e-3
    # So heavy a mass on its spring moves as if it were driven.
    sim = halocline.mujoco.load(f"""<mujoco><option timestep="{2 * np.pi / omega / steps}"/>
        <worldbody><body name="ball" gravcomp="1"><geom size="1" mass="{mass}"/>
        <joint type="slide" stiffness="{mass * omega**2}"/></body></worldbody></mujoco>""")
    sim.data.qvel[0] = amplitude * omega
    sim.step(20 * steps)
    heaves, forces = [], []
    for _ in range(steps):
        loads = sim.loads("ball")
        heaves.append(sim.data.qpos[0])
        forces.append(loads.added_mass.force[2] + loads.radiation.force[2])
        sim.step()
    ratio = np.fft.rfft(forces)[1] / np.fft.rfft(heaves)[1] / (omega**2 * 998.2 * 2 / 3 * np.pi)
    return float(ratio.real), float(-ratio.imag)


def hemisphere(reference: Reference) -> Iterator[Figure]:
    exact = np.loadtxt(reference.file("hemisphere/heave.txt"))
    exact = exact[(exact[:, 0] >= 0.2) & (exact[:, 0] <= 10)]
    errors = np.abs([_shaken(ka) for ka in exact[:, 0]] - exact[:, 1:]).max(axis=0)
    for name, error, peak in zip(
        ("added mass", "damping"), errors, exact[:, 1:].max(0), strict=True
    ):
        what = f"Hulme's hemisphere, ka 0.2 to 10: worst error in {name}, of its peak"
        yield at_most(what, 100 * error / peak, 10, "%")


CASES = [sphere_drop, hemisphere]
