"""What people decide about a run, and the bodies that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from physics.measuring.bodies import Body
from physics.measuring.markers import body_of, rigid_groups
from physics.measuring.tracks import Run, Track
from physics.support import validation
from physics.support.messages import InputError, _


@dataclass(frozen=True)
class Choices:
    """Names are those of the file's tracks. What is None or empty is left to Carom."""

    flipped: tuple[str, ...] | None = None
    groups: tuple[tuple[str, ...], ...] | None = None  # the markers that ride each body, where there are several
    left_out: tuple[str, ...] = ()
    at: tuple[float, ...] = ()  # the times of the hits
    frame_rate: float | None = None  # 1/s
    scale: float | None = None  # m; the size of a pixel

    def only_scales(self) -> "Choices":
        return Choices(frame_rate=self.frame_rate, scale=self.scale)


def calibrated(run: Run, choices: Choices) -> Run:
    """In metres and seconds, as far as the choices tell."""
    if choices.frame_rate is not None and not run.in_frames:
        raise InputError(_("a frame rate is for a file that counts frames, but this one has times"))
    if choices.scale is not None and not run.in_pixels:
        raise InputError(_("a scale is for positions in pixels, but these are lengths already"))
    rate = 1.0 if choices.frame_rate is None else validation.positive(choices.frame_rate, "frame_rate")
    scale = 1.0 if choices.scale is None else validation.positive(choices.scale, "scale")
    return replace(
        run,
        tracks=[replace(track, times=track.times / rate, positions=track.positions * scale) for track in run.tracks],
        in_pixels=run.in_pixels and choices.scale is None,
        in_frames=run.in_frames and choices.frame_rate is None,
    )


def bodies_of(run: Run, choices: Choices) -> list[Body]:
    markers = [
        Body.of(replace(track, positions=-track.positions) if track.name in (choices.flipped or ()) else track)
        for track in run.tracks
        if track.name not in choices.left_out
    ]
    if choices.groups is None:
        groups = rigid_groups(markers)
    else:
        names = [next((own for own in choices.groups if each.track.name in own), each) for each in markers]
        groups = [
            [each for each, own in zip(markers, names, strict=True) if own == key] for key in dict.fromkeys(names)
        ]
    return [body_of(group, [each for each in markers if each not in group]) for group in groups]


def track_named(runs: list[Run], name: str) -> str:
    """As the file spells it. A number counts the file's bodies from 1, unless a body has it as its name."""
    names = list(dict.fromkeys(track.name for run in runs for track in run.tracks))
    spellings = {str(number): each for number, each in enumerate(names, 1)}
    spellings |= {each.casefold(): each for each in names}
    if found := name if name in names else spellings.get(name.strip().casefold()):
        return found
    raise InputError(_("no body is called “{name}”; the file has {names}").format(name=name, names=", ".join(names)))


def joined(files: Sequence[tuple[Path, list[Run]]]) -> list[Run]:
    """Files that each hold some of the bodies, as one. Their runs are paired in order, and their clocks must agree."""
    if len({len(runs) for _path, runs in files}) > 1:
        counts = ", ".join(f"{path.name}: {len(runs)}" for path, runs in files)
        raise InputError(_("files that are joined must have as many runs each ({counts})").format(counts=counts))
    if len({path.resolve() for path, _runs in files}) < len(files):
        raise InputError(_("a file cannot be joined to itself"))
    stems = [path.stem for path, _runs in files]
    if len(set(stems)) < len(stems):
        stems = [f"{stem} {number}" for number, stem in enumerate(stems, 1)]
    together = []
    for parts in zip(*(runs for _path, runs in files), strict=True):
        if len({(run.in_pixels, run.in_frames, run.tracks[0].positions.shape[1]) for run in parts}) > 1:
            raise InputError(_("files that are joined must have the same axes and the same kind of units"))
        starts, ends = ([pick(t.times[at] for t in run.tracks) for run in parts] for pick, at in ((min, 0), (max, -1)))
        if max(starts) >= min(ends):
            raise InputError(_("files that are joined must share a clock, but their times do not overlap"))
        names = [track.name for run in parts for track in run.tracks]
        tracks: list[Track] = []
        for stem, run in zip(stems, parts, strict=True):
            for track in run.tracks:
                label = stem if len(run.tracks) == 1 else f"{stem} {track.name}"
                tracks.append(replace(track, name=label) if len(set(names)) < len(names) else track)
        unread = tuple(name for run in parts for name in run.unread_sheets)
        together.append(replace(parts[0], tracks=tracks, unread_sheets=unread))
    return together
