"""The running window: events in, time on, picture out."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pygame

from app.dialogs import opening, saving
from app.dialogs.basics import Progress
from app.dialogs.waiting import after_compiling
from app.drawing.painter import Painter
from app.drawing.theme import Theme
from app.panels import actions
from app.panels.layout import draw_window, reads_engine, scale_for
from app.shell import Shell
from app.stage.gestures import Gestures
from app.stage.stage import Stage
from app.state.commands import posing
from app.state.lab import Lab, MustWait
from app.state.storage.preferences import Preferences
from app.text import language, words
from app.widgets.control import Key, Pointer
from app.widgets.ui import Ui
from app.window.reloading import Reloader
from app.window.sound import Clicker
from app.window.text_input import TextInput
from physics import InputError
from physics.support import _
from physics.wording import shown_in

_FRAME_RATE = 60
_LONGEST_FRAME = 1 / 15  # s; after a hitch, time does not leap to catch up
_TURN = 1e-4  # s for which the drawing may keep the physics thread from Python
_LATE = 0.012  # s of work before the drawing, after which a frame leaves what can wait to the next
_IDLE_WAIT = 0.25  # s
_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
_MODIFIERS = range(pygame.K_LCTRL, pygame.K_RGUI + 1)  # Ctrl, Shift, Alt and Cmd, left and right
_DISCRETE = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL, pygame.KEYDOWN, pygame.DROPFILE)


class Window:
    budget = 0.022  # s of physics in a frame

    def __init__(self, screen: pygame.Window, lab: Lab, preferences: Preferences) -> None:
        self.screen, self.shell = screen, Shell(lab, Stage(lab), preferences)
        self.gestures = Gestures(self.shell.stage)
        self.ui = Ui(Painter((1, 1), 1, Theme.named(preferences.theme)))
        self._saved_preferences, self._full_screen = replace(preferences), False
        self._clicker, self._cursor = Clicker(), pygame.SYSTEM_CURSOR_ARROW
        self._text_input, self._reloader = TextInput(), Reloader(self.shell)
        self._keys_down: set[int] = set()
        self._remembered: Path | None = None
        self._modifiers = 0
        self._stale, self._shown, self._was_late = True, lab.moment, False
        self._shown_dialog = self.shell.dialog
        sys.setswitchinterval(_TURN)
        self.draw()

    @contextmanager
    def _telling_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.shell.tell(words.sentence(error), is_error=True)
        except MustWait as change:
            self._wait_to(change.retry)

    def _wait_to(self, retry: Callable[[], object]) -> None:
        """The dialog ends any drag, so a change that takes hold of a sphere must let go of it again."""

        def go_on() -> None:
            retry()
            self.gestures.cancel()

        self.ui.held = None
        self.gestures.cancel()
        after_compiling(self.shell, go_on)

    def run(self) -> None:
        clock, last = pygame.time.Clock(), time.perf_counter()
        try:
            while not self.shell.closing:
                events = pygame.event.get()
                if not (events or self._busy):
                    events = self._wait()
                    last = time.perf_counter() - 1 / _FRAME_RATE
                seconds, last = time.perf_counter() - last, time.perf_counter()
                self.frame(events, min(seconds, _LONGEST_FRAME))
                clock.tick(_FRAME_RATE)
        except BaseException:
            self.shell.recovery.keep(self.shell.lab, at_once=True)
            self.shell.recovery.abandon()
            raise
        finally:
            if isinstance(self.shell.dialog, Progress):
                self.shell.dialog.cancel()
        self.shell.recovery.discard()

    @property
    def _busy(self) -> bool:
        lab = self.shell.lab
        return (
            lab.player.unsettled
            or self.ui.unsettled
            or self._was_late
            or self.shell.stage.camera.is_gliding
            or isinstance(self.shell.dialog, Progress)
            or posing.is_at_work(lab)
        )

    def _wait(self) -> list[pygame.Event]:
        tooltip, toast = self.ui.tooltip_wait, self.shell.toast
        end = time.monotonic() + min(tooltip or _IDLE_WAIT, _IDLE_WAIT)
        while not (events := pygame.event.get()) and time.monotonic() < end:
            time.sleep(0.01)  # pygame's own wait looks ten times as often
        self._stale |= bool(tooltip or (toast and time.monotonic() >= toast.until))
        return events

    def frame(self, events: Sequence[pygame.Event], seconds: float) -> None:
        """Handle the events, let so many seconds pass, and draw if anything may have changed."""
        with shown_in(self.shell.lab.document.units):  # for exports and messages
            self._frame(events, seconds)

    def _frame(self, events: Sequence[pygame.Event], seconds: float) -> None:
        shell, lab, outdated = self.shell, self.shell.lab, False
        dialog, began = shell.dialog, time.perf_counter()
        events = self._without_stale_repeats(events)
        for index, event in enumerate(events):
            if event.type == pygame.MOUSEMOTION and [e.type for e in events[index + 1 : index + 2]] == [event.type]:
                continue  # only where the pointer has got to matters
            if outdated and event.type in _DISCRETE:
                self.draw()  # it must meet the controls as the last event left them
            with self._telling_errors():
                self._handle(event)
            outdated, self._stale = outdated or event.type in _DISCRETE, True
        self._stale |= dialog.is_outdated if isinstance(dialog, Progress) else self._busy
        shell.stage.camera.glide_on(seconds)
        with self._telling_errors():
            self.gestures.follow_playing()
            if isinstance(dialog, Progress) and dialog is shell.dialog:  # a new one has worked already
                dialog.work()
            if not (shell.dialog or self.ui.held):  # either may be at work on the scene
                posing.follow(lab)
                self._stale |= self._reloader.follow()
        hits, playing = sum(lab.player.moment.hits), lab.player.playing
        may_edit = shell.dialog or self.ui.editor  # as they are drawn
        if lab.can_play_aside and not (may_edit or reads_engine(shell)):
            with lab.playing_aside(seconds, self.budget):
                self._show()
        else:
            with self._telling_errors():
                lab.tick(seconds, self.budget)
        if playing and shell.preferences.sound and sum(lab.moment.hits) > hits:
            self._clicker.click()
        if lab.player.found_nothing:
            lab.player.found_nothing = False
            shell.tell(_("No further hit was found."))
        is_late = time.perf_counter() > began + _LATE and not (self._was_late or self.ui.held or lab.player.playing)
        if not is_late:
            shell.recovery.keep(lab)
        if self._stale or shell.dialog is not self._shown_dialog:
            with shell.stage.in_a_hurry(is_late):
                self._show()
        self._stale, self._was_late = is_late or self._shown is not lab.moment, is_late
        self._text_input.follow(self._edited_field())

    def _edited_field(self) -> pygame.Rect | None:
        """In the window's points."""
        control = self.ui.find(self.ui.editor.name) if self.ui.editor else None
        if control is None:
            return None
        return pygame.Rect([round(part * self.ui.painter.scale / self._density) for part in control.rect])

    def _show(self) -> None:
        self.draw()
        self.screen.flip()
        self._stale, self._shown, self._shown_dialog = False, self.shell.lab.moment, self.shell.dialog

    def _without_stale_repeats(self, events: Sequence[pygame.Event]) -> list[pygame.Event]:
        """pygame repeats a key until it sees the release, which a slow frame delays.

        So a held key repeats at most once in a frame, and not at all in the frame that brings its release.
        """
        down, kept = set(self._keys_down), []
        last = {event.key: event for event in events if event.type in (pygame.KEYDOWN, pygame.KEYUP)}
        for event in events:
            if event.type == pygame.KEYDOWN:
                if event.key in down and event is not last[event.key]:
                    continue
                down.add(event.key)
            elif event.type == pygame.KEYUP:
                down.discard(event.key)
            kept.append(event)
        return kept

    @property
    def _density(self) -> float:
        """Pixels to one of the system's points: 2 on a Retina screen."""
        return self.screen.get_surface().width / self.screen.size[0]

    def draw(self) -> None:
        shell, preferences = self.shell, self.shell.preferences
        if (document := shell.lab.document).path != self._remembered and document.is_own_file:
            preferences.remember(document.path)
        self._remembered = document.path if document.is_own_file else None
        if preferences != self._saved_preferences:
            self._saved_preferences = replace(preferences)
            preferences.save()
            language.use(preferences.language or language.current())
        if shell.full_screen != self._full_screen:
            self._full_screen = shell.full_screen
            if shell.full_screen:
                self.screen.set_fullscreen(desktop=True)
            else:
                self.screen.set_windowed()
        size, theme = self.screen.get_surface().size, Theme.named(preferences.theme)
        if self.ui.painter.surface.size != size:
            self.ui.painter = Painter(size, 1, theme)
        self.ui.painter.scale, self.ui.painter.theme = scale_for(size, self._density, shell), theme
        self.ui.painter.cut_short.clear()
        # A field that has vanished is committed at the end of a frame, which may fail.
        with self.ui.painter.onto(self.screen.get_surface()), self._telling_errors(), shown_in(document.units):
            draw_window(self.ui, shell, self.gestures)
        title = "".join(filter(str.isprintable, shell.lab.document.title))[:100] + " — Carom"
        if self.screen.title != title:
            self.screen.title = title

    def _pointer(self, event: pygame.Event) -> Pointer:
        at = self.ui.pointer.at
        if hasattr(event, "pos"):
            density = self._density / self.ui.painter.scale
            at = (event.pos[0] * density, event.pos[1] * density)
        button, is_double = getattr(event, "button", pygame.BUTTON_LEFT), getattr(event, "clicks", 1) % 2 == 0
        return Pointer(at, button, self._modifiers, is_double, getattr(event, "touch", False))

    def _handle(self, event: pygame.Event) -> None:
        ui, shell = self.ui, self.shell
        match event.type:
            case pygame.MOUSEMOTION:
                ui.move(self._pointer(event))
                self._set_cursor()
            case pygame.MOUSEBUTTONDOWN if event.button in _BUTTONS:
                pointer = self._pointer(event)
                shell.touched |= pointer.is_finger
                ui.press(pointer)
            case pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                ui.release(self._pointer(event))
            case pygame.MOUSEWHEEL:
                sideways, upward = getattr(event, "precise_x", 0), getattr(event, "precise_y", event.y)
                if abs(upward) > abs(sideways):
                    ui.wheel(self._pointer(event), upward, getattr(event, "flipped", False))
            # A Mac's fingers are on its trackpad, which comes as a wheel too.
            case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP if sys.platform != "darwin":
                area, lifted = ui.painter.area, event.type == pygame.FINGERUP or bool(shell.dialog)
                self.gestures.touch(event.finger_id, None if lifted else (event.x * area.width, event.y * area.height))
            case pygame.KEYDOWN:
                repeated, self._modifiers = event.key in self._keys_down, getattr(event, "mod", 0)
                self._keys_down.add(event.key)
                if ui.editor and (letter := self._text_input.missed_by(event)):
                    ui.editor.insert(letter)
                if event.key not in _MODIFIERS:  # or Ctrl, on its way to Ctrl+A, would pass for a shortcut
                    self._key(Key.of(event), repeated)
            case pygame.KEYUP:
                self._keys_down.discard(event.key)
                self._modifiers = getattr(event, "mod", 0)
            case pygame.TEXTINPUT if ui.editor:
                ui.editor.insert(event.text)
            case pygame.DROPFILE if not isinstance(shell.dialog, Progress):
                opening.open_named(shell, event.file)
            case pygame.WINDOWFOCUSLOST:
                self._keys_down.clear()
                self._modifiers, ui.held = 0, None
                self.gestures.cancel()
            case pygame.QUIT | pygame.WINDOWCLOSE:
                with self._telling_errors():
                    ui.finish_editing()
                saving.close(shell)

    def _key(self, key: Key, repeated: bool) -> None:
        if repeated and key.code in (pygame.K_RETURN, pygame.K_ESCAPE):
            return
        if self.ui.key(key) or self.shell.dialog or self.ui.menu:
            return
        action = actions.BY_KEY.get(key)
        if action and (action.repeats or not repeated) and (run := action.bound(self.shell)):
            if action is not actions.ACTIONS["play"]:
                self.gestures.cancel()
            if key.code == pygame.K_ESCAPE:
                self.ui.focused = ""
            run()

    def _set_cursor(self) -> None:
        ui, control = self.ui, self.ui.held or self.ui.find(self.ui.hovered)
        cursor = pygame.SYSTEM_CURSOR_ARROW
        if control and control.name == "stage" and (ui.held or self.gestures.picker.is_over_something(ui.pointer.at)):
            cursor = pygame.SYSTEM_CURSOR_HAND
        elif control and control.focus and control.press:
            cursor = pygame.SYSTEM_CURSOR_IBEAM
        if cursor != self._cursor and pygame.display.get_driver() not in ("dummy", "offscreen"):
            self._cursor = cursor
            pygame.mouse.set_cursor(cursor)
