"""Running a question to its outcome, and then showing its answer."""

from dataclasses import replace

from app.state.documents.lessons import Lesson
from app.state.lab import Lab
from app.state.scales import Scales
from app.state.view import View
from physics import Burst, Collision, Scene, World
from physics.timeline import first_hit, outcome_time, peak_time, skids_end

_SEARCHED, _AFTERWARDS, _WITH_NO_HIT = 60.0, 3.0, 6.0  # s on the screen


def self_firing(scene: Scene) -> Scene:
    """For an export, where nobody can press the key that fires a burst."""
    if not any(isinstance(part, Burst) and part.time is None for part in scene.parts):
        return scene
    speed = View().overlaid(scene.view).speed
    time = Scales.of(scene.world().moment(), speed).time_unit * speed / 2
    parts = (
        replace(part, time=time) if isinstance(part, Burst) and part.time is None else part for part in scene.parts
    )
    return replace(scene, parts=tuple(parts))


def _end_of_skids(world: World, hit: Collision | None, longest: float) -> float | None:
    """Those that follow a hit between bodies. With none, those of the start, or else those after a wall."""
    starts = [hit.time] if hit and hit.second else [world.time, hit.time] if hit else [world.time]
    return next(filter(None, (skids_end(world, start, longest) for start in starts)), None)


def outcome_of(world: World, view: View) -> tuple[Collision | None, float]:
    """A set-up's main hit, and the time at which to pause. That is the end of the skids, or the peak, if shown."""
    moment = world.moment()
    scales = Scales.of(moment, view.speed)
    second = scales.time_unit * view.speed
    searched = _SEARCHED * max(second, scales.time_unit)
    hit = first_hit(world, searched)
    if view.skids and (end := _end_of_skids(world, hit, max(searched, _SEARCHED))):
        return hit if hit and hit.time < end else None, end
    if not hit:
        return None, _WITH_NO_HIT * second
    later = world.copy()
    later.advance_to(hit.time * (1 + 1e-9), budget=0.5)
    longest = _AFTERWARDS * scales.time_unit_at(later.moment()) * view.speed
    peak = peak_time(world, hit, longest) if view.heights else None
    return hit, peak or outcome_time(world, hit, moment.bounds(), view.frame, longest)


def _pause_time(lab: Lab) -> float:
    content = lab.document.content
    until = content.steps[lab.document.step].until if isinstance(content, Lesson) else None
    return lab.world.start_time + (until or outcome_of(lab.live.set_up(), lab.view)[1])


def play_or_pause(lab: Lab) -> None:
    """A prediction's run pauses by itself."""
    end = _pause_time(lab) if lab.guessing and not lab.player.playing else None
    lab.player.play(not lab.player.playing, end)


def reveal(lab: Lab) -> None:
    """The answer shows when the run has paused. Asked again while it plays, it goes straight there."""
    end, player = _pause_time(lab), lab.player
    if lab.source.time < end and not lab.experiments.answer_wanted:
        player.play(True, end)
    else:
        player.go_to(end)
    lab.experiments.answer_wanted = True
