"""What each sphere did between two frames, and how precisely the recording tells it."""

from dataclasses import dataclass

import numpy as np

from physics.checking.recording import Recording
from physics.kernel.state import Array
from physics.messages import InputError, _

SLOP = 0.02  # share of a contact distance that any engine may be out by
_SINGLE_PRECISION = 2e-5  # share of a value lost to 32-bit floats, or to six printed digits
_CLOCK_ERROR = 0.1  # share of a frame that printed times may be out by
_LEAST_FALLING_STEPS = 4
_REACH = 1.5  # speed × interval within which an unseen detour could have led


def size(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def dot(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->i", a, b)


def ratio(over: Array, under: Array) -> Array:
    """Division that gives zero where it would fail."""
    return np.divide(over, under, out=np.zeros(np.broadcast(over, under).shape), where=abs(under) > 1e-150)


def _last_place(values: Array, most: float) -> float:
    """The decimal place that values were rounded to. Round values are not taken as that coarse."""
    sample = values[:: 1 + len(values) // 5000]
    for places in range(9):
        scaled = sample * 10.0**places
        if (abs(scaled - np.round(scaled)) < 1e-6).all():
            return min(10.0**-places, most)
    return 0.0


@dataclass(eq=False)
class Steps:
    """One row for each sphere in each interval. A sphere seen at one end only is not `known`."""

    interval: Array
    sphere: Array
    start: Array  # s
    duration: Array
    x0: Array
    x1: Array
    v0: Array
    v1: Array
    mass: Array
    radius: Array
    known: Array
    gravity: Array
    kick: Array  # m/s; the change of velocity that gravity does not explain
    speed_noise: Array  # m/s
    place_noise: Array  # m

    @property
    def kicked(self) -> Array:
        return self.known & (size(self.kick) > self.speed_noise)

    @property
    def travel(self) -> Array:
        return np.maximum(size(self.v0), size(self.v1)) * self.duration

    @property
    def free(self) -> Array:
        """Whether both velocity and position agree with undisturbed flight."""
        stray = size(self.x1 - self.x0 - self.v0 * self.duration[:, None])
        allowed = _CLOCK_ERROR * self.travel + np.linalg.norm(self.gravity) * self.duration**2
        return self.known & ~self.kicked & (stray <= allowed + self.place_noise)

    @property
    def reach(self) -> Array:
        """How far (m) from the middle of its step a sphere's surface can have been."""
        detour = np.where(self.free, 0.0, _REACH * self.travel)
        return (1 + SLOP) * self.radius + size(self.x1 - self.x0) / 2 + detour + self.place_noise


def find_steps(recording: Recording, gravity: Array | None) -> Steps:
    """With no gravity given, it is the acceleration that most changing velocities share."""
    rows = np.flatnonzero(recording.finite)
    rows = rows[np.argsort(recording.sphere[rows], kind="stable")]
    frame, times = recording.frame[rows], recording.times
    goes_on = (np.diff(recording.sphere[rows]) == 0) & (np.diff(frame) == 1)
    if not goes_on.any() and len(rows) == len(recording.frame):
        raise InputError(_("no sphere appears in two successive samples, so there is nothing to check"))
    has_next, has_previous = np.r_[goes_on, False][: len(rows)], np.r_[False, goes_on][: len(rows)]
    vanishes, appears = ~has_next & (frame < len(times) - 1), ~has_previous & (frame > 0)
    before = np.r_[rows[has_next], rows[vanishes], rows[appears]]
    after = np.r_[rows[has_previous], rows[vanishes], rows[appears]]
    interval = np.r_[frame[has_next], frame[vanishes], frame[appears] - 1]
    known = (before != after) & (recording.masses[before] == recording.masses[after])
    duration = np.diff(times)[interval]
    x0, v0, v1 = (recording.positions[before], recording.velocities[before], recording.velocities[after])
    radius, speed = recording.radii[before], np.maximum(size(v0), size(v1))
    typical_speed = float(np.median(speed[speed > 0])) if speed.any() else 0.0
    rounding = _last_place(v1, 0.005 * typical_speed) + 1e-9 * typical_speed
    speed_noise = (rounding + _SINGLE_PRECISION * speed) * np.sqrt(recording.dimensions) * 1.01
    # Round positions that follow exactly from the velocities were not rounded.
    strays = size(recording.positions[after] - x0 - v0 * duration[:, None])[known & (speed > 0)]
    coarsest = min(0.05 * radius.min(initial=np.inf), 20 * np.quantile(strays, 0.1) if len(strays) else np.inf)
    place_noise = 2 * _last_place(x0, coarsest) + _SINGLE_PRECISION * size(x0)
    if gravity is None:
        gravity = _shared_acceleration(v1 - v0, duration, speed_noise, after[:-1] == before[1:])
    speed_noise += _CLOCK_ERROR * np.linalg.norm(gravity) * duration
    kick = np.where(known[:, None], v1 - v0 - gravity * duration[:, None], 0.0)
    return Steps(
        interval,
        recording.sphere[before],
        times[interval],
        duration,
        x0,
        recording.positions[after],
        v0,
        v1,
        recording.masses[before],
        radius,
        known,
        gravity,
        kick,
        speed_noise,
        place_noise,
    )


def _shared_acceleration(change: Array, duration: Array, noise: Array, runs_on: Array) -> Array:
    """The commonest acceleration that holds from one step to the next. Hits and jitter do not hold."""
    acceleration, blur = change / duration[:, None], noise / duration
    allowed = _CLOCK_ERROR * size(acceleration) + blur
    steady = runs_on & (size(np.diff(acceleration, axis=0)) <= allowed[:-1]) & (size(acceleration) > 2 * blur)[:-1]
    rows = np.flatnonzero(steady)
    if len(rows) >= _LEAST_FALLING_STEPS:
        sample = acceleration[rows[:: 1 + len(rows) // 500]]
        distances = np.linalg.norm(sample[:, None] - sample, axis=2)
        support = (distances <= 0.02 * size(sample)[:, None]).sum(axis=1)
        guess = sample[support.argmax()]
        agreeing = rows[size(acceleration[rows] - guess) <= allowed[rows]]
        if len(agreeing) >= max(_LEAST_FALLING_STEPS, len(rows) / 10):
            if np.ptp(duration[agreeing]) <= 1e-3 * duration[agreeing].max():
                return np.median(acceleration[agreeing], axis=0)
            # The times are rounded or uneven, which only a sum over many steps evens out.
            falling = size(acceleration - guess) <= 2 * allowed
            return np.where(guess != 0, change[falling].sum(axis=0) / duration[falling].sum(), 0.0)
    return np.zeros(change.shape[1])
