import ast
import re

import pygame
import pytest
from fontTools.ttLib import TTFont

from app.text import language, numbers
from physics import InputError, World, load_scene
from physics.support.messages import ngettext
from tests.support import catalogue


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("code", language.available()[1:])
def test_a_catalogue_is_complete_and_keeps_the_placeholders(code):
    translated, wanted = catalogue.read(code), [m for m in catalogue.template() if m.id]
    assert len(translated) == len(wanted) > 400
    for message in wanted:
        found = translated.get(message.id, message.context)
        assert found and all(forms(found.string)) and not found.fuzzy, message.id
        for text in forms(found.string):
            assert set(re.findall(r"{\w*}", text)) == set(re.findall(r"{\w*}", forms(message.id)[0])), text


@pytest.mark.parametrize("weight", ["Regular", "SemiBold"])
def test_the_font_has_every_letter(weight):
    texts = [
        t
        for code in language.available()[1:]
        for m in catalogue.read(code)
        if m.id
        for t in forms(m.id) + forms(m.string)
    ]
    for path in catalogue.ROOT.glob("app/**/*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        texts += [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    glyphs = TTFont(catalogue.ROOT / "assets" / "fonts" / f"Inter-{weight}.otf").getBestCmap()
    assert {letter for letter in "".join(texts) if ord(letter) not in glyphs} <= {"\n"}


def test_russian_has_its_comma_its_plurals_and_its_messages(open_window):
    window = open_window()
    window.click("language", "language.ru")
    assert window.lab.document.title == "Косой удар" and numbers.vector([0.5, -1.25]) == "(0,5; −1,25)"
    plural = next(message.id for message in catalogue.template() if message.pluralizable and "contact" in message.id[0])
    assert [ngettext(*plural, count).split()[5] for count in (21, 2, 5)] == ["контакт.", "контакта.", "контактов."]
    with pytest.raises(InputError, match="шар 1: .*больше нуля"):
        World([[0]], masses=[-0.5])


@pytest.mark.parametrize(("setting", "code"), [("ru_RU.UTF-8", "ru"), ("de:ru", "ru"), ("en_GB", "en")])
def test_the_language_follows_the_system(monkeypatch, setting, code):
    monkeypatch.setenv("LANGUAGE", setting)
    assert language.of_system() == code


def test_names_stay_translated_in_a_persons_copy(open_window, tmp_path):
    window = open_window("energy", language="ru")
    window.key(pygame.K_l, pygame.KMOD_SHIFT)
    window.click("dialog.done")
    assert list(window.lab.names.values()) == ["пустой вагон", "гружёный вагон"]
    window = open_window("truck-and-car", language="ru")
    window.click("save")
    window.type("files.name", str(path := tmp_path / "own.toml"))
    window.type("e", "0.3")
    window.click("save")
    saved = load_scene(path)
    assert saved.restitution == 0.3
    assert saved.spheres.names.tolist() == list(window.lab.names.values()) == ["грузовик", "автомобиль"]
