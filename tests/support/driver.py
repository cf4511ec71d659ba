"""Drives the real window with pygame events, as a person would."""

from unittest import mock

import pygame

from app.dialogs.basics import Progress
from app.drawing.painter import Painter
from app.state.commands import posing
from app.state.documents.document import open_document
from app.state.lab import Lab
from app.state.storage.preferences import Preferences
from app.text import language
from app.window.window import Window

FRAME = 1 / 60
_OF_THE_WORLD = ("walls", "box", "wall_e", "gravity", "friction", "stick", "radius_follows_mass")


class Driver:
    def __init__(self, name="glancing", size=(1280, 720), **settings):
        pygame.display.init()
        language.use(settings.get("language", "en"))
        self.screen = pygame.Window("test", size)
        self.window = Window(self.screen, Lab(open_document(name)), Preferences(**settings))
        self.shell, self.ui, self.lab = self.window.shell, self.window.ui, self.window.shell.lab
        self.frames()

    def close(self):
        self.shell.recovery.abandon()
        self.screen.destroy()
        language.use("en")

    def send(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))
        self.window.frame(pygame.event.get(), 0)

    def frames(self, count=1):
        for _ in range(count):
            self.window.frame(pygame.event.get(), FRAME)

    def settle(self):
        """Wait for a seek, an export, the solving of a problem or the camera's glide to end."""
        while (self.lab.player.unsettled and not self.lab.player.playing) or isinstance(self.shell.dialog, Progress):
            self.frames()
        while posing.is_at_work(self.lab) and not (self.shell.dialog or self.ui.held):
            self.lab.answers.to(self.lab.problem, within=10)
            self.frames()
        self.shell.stage.camera.glide_on()
        self.window.draw()
        while self.shell.likeness.is_at_work:
            self.shell.likeness.value(within=None)
            self.window.draw()

    def play(self, seconds):
        self.lab.player.playing or self.click("play")
        end = self.lab.source.time + seconds
        while self.lab.player.playing and self.lab.source.time < end - 1e-9:
            self.frames()
        self.lab.player.playing and self.click("play")
        self.settle()

    @property
    def pixels(self):
        """The screen's own, by row and column."""
        return pygame.surfarray.pixels2d(self.screen.get_surface()).T

    def pixel(self, at):
        return at[0] * self.ui.painter.scale, at[1] * self.ui.painter.scale

    def place(self, name):
        """The middle of a control, unfolded and scrolled into view by the wheel if need be."""
        self.unfold(name)
        for _ in range(200):
            control = self.ui.find(name)
            assert control, f"no control {name} among {[each.name for each in self.ui.controls]}"
            if control.reach.height >= min(control.rect.height - 1, 20):
                return control.reach.center
            area = self.ui.scrolls[control.scroller].area
            self.wheel((area.x + 3, area.centery), 1 if control.rect.y < area.y else -1)
            self.frames()
        raise AssertionError(f"{name} cannot be reached")

    def unfold(self, name):
        kind, *rest = name.split(".")
        own = kind in (
            "position",
            "velocity",
            "radius",
            "name",
            "look",
            "own_e",
            "own_friction",
            "spin",
            "inertia",
            "rolls",
        )
        fold = f"more.{next(filter(str.isdecimal, rest), '')}" if own else "world" if kind in _OF_THE_WORLD else ""
        if kind in ("view", "graph", "show"):
            fold = f"{kind}.more"
        if not self.ui.find(name) and fold not in self.shell.unfolded and self.ui.find(fold):
            self.click(fold)

    def on_stage(self, point):
        return tuple(self.shell.stage.camera.project(point)[0, :2])

    def move(self, at, **more):
        self.send(pygame.MOUSEMOTION, pos=self.pixel(at), **more)

    def press(self, at, button=1, **more):
        self.move(at)
        self.send(pygame.MOUSEBUTTONDOWN, pos=self.pixel(at), button=button, **more)

    def release(self, at, button=1, **more):
        self.send(pygame.MOUSEBUTTONUP, pos=self.pixel(at), button=button, **more)

    def touch(self, *places):
        """One stroke of a finger, which comes from nowhere."""
        self.send(pygame.MOUSEBUTTONDOWN, pos=self.pixel(places[0]), button=1, touch=True)
        for at in places[1:]:
            self.move(at, touch=True)
        self.release(places[-1], touch=True)
        self.settle()

    def wheel(self, at, notches):
        self.move(at)
        self.send(pygame.MOUSEWHEEL, y=notches)

    def click(self, *targets):
        for target in targets:
            at = self.place(target) if isinstance(target, str) else target
            self.press(at)
            self.release(at)
            self.settle()

    def double_click(self, at, then=None):
        """SDL counts the clicks."""
        self.click(at)
        self.press(then or at, clicks=2)
        self.release(then or at)

    def texts(self, inside=None):
        """Every line of text on the screen, or in a rectangle, in the order of drawing."""
        found, draw = [], Painter.text

        def noting(painter, words, *arguments, **style):
            rect = draw(painter, words, *arguments, **style)
            if painter is self.ui.painter and rect.colliderect(painter.clip.clip(inside or painter.area)):
                found.append(words.replace("\xa0", " ").replace("\u202f", " "))
            return rect

        self.ui.painter.kept.clear()
        with mock.patch.object(Painter, "text", noting):
            self.window.draw()
        return found

    def reads(self, name):
        """The number in a field."""
        self.place(name)
        return self.texts(self.ui.find(name).rect)[-1]

    def drag(self, start, end, steps=8, button=1):
        self.press(start, button)
        for step in range(1, steps + 1):
            self.move([a + (b - a) * step / steps for a, b in zip(start, end, strict=True)])
            self.frames()
        self.release(end, button)

    def hold(self, mod):
        """Press modifier keys, or with 0 let go of them."""
        self.send(pygame.KEYDOWN if mod else pygame.KEYUP, key=pygame.K_LSHIFT, mod=mod)

    def key(self, key, mod=0, **more):
        if mod & pygame.KMOD_CTRL:  # a keyboard tells of that by itself first
            self.send(pygame.KEYDOWN, key=pygame.K_LCTRL, mod=mod)
        self.send(pygame.KEYDOWN, key=key, mod=mod, **more)
        self.send(pygame.KEYUP, key=key, mod=0)
        self.settle()

    def type(self, name, text):
        if not (self.ui.editor and self.ui.editor.name == name):
            self.click(name)
        self.send(pygame.TEXTINPUT, text=text)
        self.key(pygame.K_RETURN)

    def drop(self, path):
        self.send(pygame.DROPFILE, file=str(path))
        self.settle()

    def screenshot(self, path):
        self.move((-5, -5))
        while self.ui.unsettled:
            self.frames()
        pygame.image.save(self.screen.get_surface(), path)
