"""Where the camera looks in a lab: what it is fitted to, what it follows, and what it turns about."""

from dataclasses import replace

import numpy as np

from app.stage import past
from app.stage.camera import Camera, padded
from app.stage.sketch import track_heights
from app.state.commands import revealing
from app.state.lab import Lab
from app.state.scales import Scales
from physics import Collision
from physics.support import Array

_TAKEN_IN = 0.12  # share of the view


class Viewpoint:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self._followed: tuple[int, Array] | None = None  # the sphere that the camera keeps up with, and its last place
        self._camera = Camera(self._bounds())
        self._fitted_for = (lab.framing.scene, lab.framing.fit, lab.view.frame)

    def _begin_scene(self) -> None:
        viewport, self._camera = self._camera.viewport, Camera(self._bounds())
        self._camera.viewport, self._followed = viewport, None

    def _bounds(self) -> Array:
        bounds = self.lab.source.bounds()
        if self.lab.problem and self.lab.source.time == self.lab.source.start_time:
            bounds = revealing.problem_bounds(self.lab)
        bounds = (self.lab.moment.bounds() if bounds is None else bounds) - self.lab.frame.origin
        if bounds.shape[1] == 1:
            spheres = self.lab.moment.spheres
            bounds = np.column_stack([bounds, track_heights(spheres.radii, spheres.column("looks"))])
        return bounds

    @property
    def camera(self) -> Camera:
        """It is brought up to date with the lab first."""
        lab = self.lab
        if self._fitted_for[0] != lab.framing.scene:
            self._begin_scene()
        elif self._fitted_for[1:] != (lab.framing.fit, lab.view.frame):
            self._camera.fit(self._bounds())
            self._followed = None  # it is no longer in the middle
        self._fitted_for = (lab.framing.scene, lab.framing.fit, lab.view.frame)
        self._camera.y_down = lab.source.y_down
        self._camera.origin[: lab.moment.dimensions] = lab.frame.origin
        if self._followed:
            sphere, last = self._followed
            place = self._place_of([sphere])
            self._followed = None if place is None else (sphere, place)
            self._camera.carry(np.zeros(3) if place is None else place - last)
        return self._camera

    def _place_of(self, spheres: list[int]) -> Array | None:
        """The middle of their bodies' centres of mass, in the frame of reference."""
        moment = self.lab.moment
        rows = [moment.spheres.body_of(row) for sphere in spheres if (row := moment.row(sphere)) is not None]
        centres = [np.average(moment.spheres.positions[body], 0, moment.spheres.masses[body]) for body in rows]
        return padded(np.mean(centres, axis=0) - self.lab.frame.origin)[0] if centres else None

    @property
    def followed(self) -> int | None:
        return self._followed[0] if self._followed else None

    def follow(self, sphere: int | None) -> None:
        """Keep a body in the middle of the view. Unlike a frame of reference, that changes no velocity."""
        camera, self._followed = self.camera, None
        if sphere and (place := self._place_of([sphere])) is not None:
            self._followed = sphere, place
            with camera.gliding():
                camera.centre = place

    def orbit(self, right: float, down: float) -> None:
        """About the followed body, or else the picked hit, or else the selected spheres."""
        camera, hit = self.camera, None if self.followed else self.lab.player.examined
        place = self._place_of([self.followed] if self.followed else self.lab.selection.spheres)
        pivot = past.contact_point(hit) if hit else None if place is None else place + camera.origin
        camera.orbit(right, down, pivot)

    def show_hit(self, hit: Collision, facing: bool, near: bool = True) -> None:
        """Come near to it, or look square on at its plane, or both."""
        self.return_to_lab_frame()
        with (camera := self.camera).gliding():
            if facing:
                zoom = camera.zoom
                camera.face(hit.normal, np.subtract(hit.v1, hit.v2))
                if zoom > 1:  # whoever has come near stays near
                    camera.zoom, camera.centre = zoom, padded(past.contact_point(hit))[0]
            if near:
                camera.look_at(past.contact_point(hit), min(hit.r1, hit.r2 or hit.r1))

    def return_to_lab_frame(self) -> None:
        """Unlike choosing a frame, this goes on looking at the same place. It also stops following a body."""
        camera, self._followed = self.camera, None
        if self.lab.view.frame != "lab":
            self.lab.view.frame = "lab"
            camera.leave_frame(self._bounds())
            self._fitted_for = (self.lab.framing.scene, self.lab.framing.fit, "lab")

    def seen(self) -> Array:
        """The lowest and highest corner of what is in view."""
        return self.camera.visible()[:, : self.lab.moment.dimensions]

    def fit(self) -> None:
        """Fit the view, and the lengths of arrows, to the spheres as they are now."""
        self.follow(None)
        with self.camera.gliding():
            self.camera.fit(self._bounds())
        lab = self.lab
        if lab.moment.spheres.velocities.any():
            lab.reframe(replace(lab.framing, scales=replace(Scales.of(lab.moment), time_unit=lab.scales.time_unit)))

    def take_in(self, place: Array) -> None:
        """Fit the view so that it also holds a place to which a body will get, with room for its label."""
        bounds, size = self._bounds(), len(place)
        if self.lab.moment.corners is None:
            margin = _TAKEN_IN * np.ptp(np.vstack([bounds[:, :size], place]), axis=0).max()
            bounds[:, :size] = (
                np.minimum(bounds[0, :size], place - margin),
                np.maximum(bounds[1, :size], place + margin),
            )
        self.follow(None)
        self.camera.fit(bounds)
