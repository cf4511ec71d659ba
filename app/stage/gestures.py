"""What the pointer does on the stage."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pygame

from app.drawing.painter import Point
from app.stage.aiming import Aiming, Steering, tidy
from app.stage.camera import UP, Way, padded
from app.stage.grips import Grip
from app.stage.handles import draw_guide
from app.stage.part_views import view_of
from app.stage.picking import GRAB, Picker
from app.stage.reshaping import whole_grip
from app.stage.sketch import grid_step
from app.stage.stage import Stage
from app.state.commands import operations
from app.state.commands.laying import Laying
from app.widgets.control import Key, Pointer, Wheel
from physics import edits
from physics.support import Array

_DRAG_STARTS = 3.0
_JOINS = 9.0  # layout units within which what is dragged joins a surface or another's end
_HAND_RESPONSE = 0.05  # s on the screen
_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, 1), pygame.K_DOWN: (0, -1)}
_LEVEL = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_META


class Gestures:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.lab, self.picker = stage, stage.lab, Picker(stage)
        self._drag: Callable[[Pointer], None] | None = None
        self._click: Callable[[], object] | None = None
        self._pressed = self._last = Pointer((0, 0))
        self._player: object = None
        self._moving = self._carrying = False
        self._way: Way = "upright"
        self._anchor: tuple[Way, Array, Array] | None = None  # its way, a point to go through, and the grab's offset
        self._laying: Laying | None = None
        self._fingers: dict[int, Point] = {}
        self.type_guess: Callable[[int], object] = lambda sphere: None  # opens the field for that sphere's guess

    def point_at(self, pointer: Pointer | None) -> None:
        """Note the sphere whose body, arrow, shadow or pale copy is under the pointer. It stays during a drag."""
        if self._drag and self._moving:
            return
        self.picker.is_finger = bool(pointer and pointer.is_finger)
        found = self.picker.owner_at(pointer.at) if pointer and self.lab.editable else None
        self.stage.pointed, self.stage.hints.pointed = found or (None, "sphere")

    def _begin(self, pointer: Pointer) -> None:
        self._pressed = self._last = pointer
        self._laying, self._way = None, "upright"
        self._player, self._moving, self._anchor, self._click = self.lab.player, False, None, None

    def take(self, grip: Grip, pointer: Pointer) -> None:
        self._begin(pointer)
        self._drag = partial(self._pull, grip)

    def _pull(self, grip: Grip, pointer: Pointer) -> None:
        moment, (target, moving) = self.lab.moment, self._follow(grip.point, pointer)
        moving[1] |= moment.dimensions == 1
        target = np.where(moving, self._snapped(target, pointer), target)
        if grip.snaps and (row := moment.row(self.picker.sphere_at(pointer.at))) is not None:
            target = padded(moment.spheres.positions[row])[0]
        grip.move(target, self._pressed, _JOINS / self.stage.camera.scale)

    def nudge(self, grip: Grip, key: Key) -> bool:
        """An arrow key moves a grip across the screen, and with Shift farther."""
        camera, way = self.stage.camera, _ARROWS.get(key.code)
        if way:
            direction = np.dot(way, camera.axes[:2])
            step = grid_step(camera) / (1 if key.shift else 10)
            point, axis = grip.point.copy(), abs(direction).argmax()
            point[axis] = tidy(point[[axis]] + step * np.sign(direction[axis]), step)[0]
            grip.move(point, ("keys", grip.name), 0.499 * step)  # so that the next step gets free again
        return bool(way)

    def press(self, pointer: Pointer) -> None:
        lab, picker = self.lab, self.picker
        self._begin(pointer)
        picker.is_finger = pointer.is_finger
        at = picker.meant_by_finger(pointer.at) if pointer.is_finger else pointer.at
        part, arrow, sphere, mark = picker.part_at(at), picker.tip_at(at), picker.sphere_at(at), picker.mark_at(at)
        phantom = None if pointer.double else picker.phantom_at(at)
        if handle := picker.handle_at(at):
            self._way, arrow, sphere, part, mark = handle.axis, handle.arrow, handle.sphere, None, None
        elif phantom and not pointer.shift:
            sphere = None
        elif not (arrow or sphere or part or pointer.double):
            arrow = picker.shaft_at(at) if mark is None else None
            if not arrow and (sphere := picker.shadow_at(at)):
                self._way = "level"
        if pointer.button != pygame.BUTTON_LEFT:
            self._drag = self._pan
        elif arrow:
            self.stage.pointed = arrow.sphere
            self._drag = partial(
                self._aim, Aiming(self.stage, arrow, self._way, pointer.at, picker.sphere_at(pointer.at))
            )
            self._click = partial(self.type_guess if arrow.is_guess else lab.selection.choose, arrow.sphere)
        elif part is not None and (sphere is None or view_of(lab.moment.parts[part]).lies_on_top):
            self._drag = partial(self._pull, whole_grip(lab, part, self.stage.room))
            lab.selection.choose_part(part)
            lab.view.show_tab("spheres")
        elif sphere is not None:
            others = [each for each in lab.selection.spheres if each != sphere][-1:]
            if pointer.shift:
                self._click = lambda: lab.selection.choose(*others, sphere)
            else:
                lab.selection.choose(sphere)
            self._drag = partial(self._carry, sphere) if lab.editable else None
        elif phantom:
            self._drag = partial(self._steer, Steering(self.stage, phantom, pointer.at))
            self._click = partial(lab.selection.choose, phantom.sphere)
        elif pointer.double and lab.editable:
            middle = padded(lab.moment.bounds().mean(axis=0))[0]
            place = self._snapped(self.stage.camera.point_under(pointer.at, middle), pointer)
            operations.add_sphere(lab, place[: lab.moment.dimensions])
        else:
            self._drag = self._orbit if self.stage.camera.is_3d and not pointer.shift else self._pan
            self._click = lab.selection.choose
        if mark is not None and pointer.button == pygame.BUTTON_LEFT and not arrow:
            self._click = lambda: lab.show_hit(mark)

    def drag(self, pointer: Pointer) -> None:
        if self._player is not self.lab.player:  # a restart, a reset or an undo ends the drag
            self.cancel()
        self._moving |= math.dist(pointer.at, self._pressed.at) >= _DRAG_STARTS
        if self._drag and self._moving:
            self._drag(pointer)
            self._last = pointer

    def release(self, pointer: Pointer) -> None:
        click = None if self._moving else self._click
        self.cancel()
        if click:
            click()

    def cancel(self) -> None:
        self._drag = self._click = self.stage.gesture_overlay = None
        self._carrying = False
        self.lab.source.let_go()

    def follow_playing(self) -> None:
        """Each frame: play or pause during a drag passes the sphere to or from the hand."""
        if self._player is not self.lab.player:
            self._carrying = False
        if self._carrying and bool(self.lab.world.hand) != self.lab.player.playing:
            self.lab.source.let_go()
            self.drag(self._last)

    def wheel(self, pointer: Pointer, wheel: Wheel) -> None:
        lab, sphere = self.lab, self.picker.sphere_at(pointer.at)
        if not (lab.editable and sphere is not None and sphere in lab.selection.spheres):
            self.stage.camera.zoom_at(pointer.at, 1.15 ** max(min(wheel.turn, 20), -20))
        elif wheel.notches:
            mass = lab.world.masses[lab.world.index_of(sphere)] * 1.12 ** max(min(wheel.notches, 20), -20)
            operations.set_mass(lab, sphere, float(f"{mass:.3g}"), gesture=("wheel", sphere))

    def touch(self, finger: int, at: Point | None) -> None:
        """A finger is at a place, or with None has lifted. Two on the stage zoom it and pan it."""
        camera, before = self.stage.camera, np.array(list(self._fingers.values()))
        if at is None:
            self._fingers.pop(finger, None)
        elif finger in self._fingers or camera.viewport.collidepoint(*at):
            self._fingers[finger] = at
        if len(self._fingers) == 2:
            self.cancel()  # the first finger also came as a press
            after = np.array(list(self._fingers.values()))
            if len(before) == 2 and min(math.dist(*before), math.dist(*after)) > GRAB:
                camera.pan(*(after - before).mean(axis=0))
                camera.zoom_at(after.mean(axis=0), math.dist(*after) / math.dist(*before))

    def _pan(self, pointer: Pointer) -> None:
        self.stage.camera.pan(pointer.at[0] - self._last.at[0], pointer.at[1] - self._last.at[1])

    def _orbit(self, pointer: Pointer) -> None:
        self.stage.orbit(pointer.at[0] - self._last.at[0], pointer.at[1] - self._last.at[1])

    def _snapped(self, place: Array, pointer: Pointer) -> Array:
        camera = self.stage.camera
        snapping = pointer.shift or self.lab.view.snap
        return tidy(place, grid_step(camera) / 2 if snapping else 10 ** math.floor(math.log10(2 / camera.scale)))

    def _follow(self, point: Array, pointer: Pointer) -> tuple[Array, Array]:
        """Where a grabbed point should go, and on which axes it moves. It never jumps."""
        camera = self.stage.camera
        way = "level" if self._way == "upright" and pointer.modifiers & _LEVEL else self._way
        if self._anchor is None or self._anchor[0] != way:
            held = np.where(UP > 0, self.stage.room[0], point) if self._way == "level" else point  # by its shadow
            self._anchor = (way, held, point - camera.point_under(self._last.at, held, way))
        _way, through, offset = self._anchor
        target = camera.point_under(pointer.at, through, way) + offset
        if not camera.is_3d:
            return target, np.arange(3) < self.lab.moment.dimensions
        moving = camera.moves_along(way)
        self.stage.gesture_overlay = lambda sketch: draw_guide(sketch, target, moving)
        return target, moving

    def _carry(self, sphere: int, pointer: Pointer) -> None:
        lab, row = self.lab, self.lab.moment.row(sphere)
        if row is None:
            return
        lab.selection.choose(sphere)
        dimensions = lab.moment.dimensions
        if self._anchor is None:
            self.stage.return_to_lab_frame()  # another frame would ride along with what is dragged
        position = lab.moment.spheres.positions[row]
        target, moving = self._follow(padded(position)[0], pointer)
        target = np.where(moving, self._snapped(target, pointer), target)[:dimensions]
        self._carrying = True
        self.stage.hints.knows_depth |= self._anchor is not None and self._anchor[0] in ("level", 2)
        if lab.player.playing:
            response = _HAND_RESPONSE * lab.view.speed * lab.player.time_unit
            lab.edit(edits.Hold(sphere, target.tolist(), response), gesture=self._pressed)
            self._laying = None
        else:
            self._laying = self._laying or Laying(lab, sphere, self._pressed)
            joins = _DRAG_STARTS if isinstance(self._way, int) else _JOINS  # a handle is for fine moves
            self._laying.move(target, joins / self.stage.camera.scale)

    def _steer(self, steering: Steering, pointer: Pointer) -> None:
        phantom = steering.phantom
        if self.lab.moment.row(phantom.sphere) is None:
            return
        self.stage.pointed = phantom.sphere
        steering.move(self._follow(phantom.place, pointer)[0], pointer, self.picker.sphere_at(pointer.at))

    def _aim(self, aiming: Aiming, pointer: Pointer) -> None:
        if self.lab.moment.row(aiming.arrow.sphere) is None:
            return
        if self._anchor is None and not aiming.arrow.velocity.any():  # its tip then lies under the pointer
            self._anchor = (self._way, aiming.tip, np.zeros(3))
        aiming.move(self._follow(aiming.tip, pointer)[0], pointer, self.picker.sphere_at(pointer.at))
