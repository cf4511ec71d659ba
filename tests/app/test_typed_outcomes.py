"""The clock takes a time, a speed takes an energy, and the inside of a hit takes a stopping distance."""

import math

import pygame
import pytest


def test_the_clock_goes_to_a_typed_time_and_refuses_one_before_the_start(open_window):
    window = open_window("head-on")
    for text, time in (("2.5", 2.5), ("250 ms", 0.25), ("-1", 0.25)):
        window.type("clock", text)
        assert window.shell.lab.source.time == time
    assert "The run starts at 0 s." in window.texts()


def test_an_alpha_particle_of_5_mev_has_the_books_speed(open_window):
    window = open_window("glancing")
    window.type("mass.1", "4.0026 u")
    window.type("velocity.1.speed", "5 MeV")
    assert math.hypot(*window.shell.lab.world.velocities[0]) == pytest.approx(1.5526e7, rel=1e-4)


def test_on_a_track_an_energy_has_the_sign_of_the_velocity(open_window):
    window = open_window("head-on")
    window.type("mass.1", "2")
    window.type("velocity.1.x", "-9 J")
    assert window.shell.lab.world.velocities[0, 0] == pytest.approx(-3)


def test_the_speed_that_a_spring_adds_may_be_an_energy(open_window):
    window = open_window("spring")
    window.type("mass.2", "2")
    window.click("part", "part.1")
    window.type("part.kick", "16 J")
    assert window.reads("part.kick") == "4"


@pytest.mark.parametrize(("name", "time"), [("railcars", "0.1"), ("head-on", "0.2")])
def test_a_stopping_distance_gives_the_books_mean_force(open_window, name, time):
    """Two of 1000 kg close at 10 m/s, which is 25 kJ. Over 0.5 m that is 50 kN, for 0.1 s and as long to rebound."""
    window = open_window(name, (1280, 1000))
    window.click("tab.spheres")
    for field, text in (("mass.1", "1000"), ("mass.2", "1000"), ("velocity.1.x", "10"), ("velocity.2.x", "0")):
        window.type(field, text)
    window.key(pygame.K_n)
    window.click("tab.collision", "card.inside")
    window.type("stopping_distance", "50 cm")
    assert "50 000" in window.texts()
    assert (window.reads("contact_time"), window.reads("stopping_distance")) == (time, "0.5")
