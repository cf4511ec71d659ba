"""From a lab's file to its runs and tracks. The layouts are those of the programs; the numbers are made up here."""

import json
import random
import time
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from app.state.documents.document import RECORDING_SUFFIXES, Checked, RecordingOptions, open_document
from physics import InputError, measure
from physics.checking import PositionsOnly
from physics.checking.reading import read_recording
from physics.measuring import Measurement, UnclearColumns
from physics.measuring.tracks import read_runs
from tests.support.mangling import mangled
from tests.support.workbooks import write_ods

LAB = Path(__file__).parent / "lab"
STEPS = np.arange(12)
# Each letter in a layout's row stands for one of these. Bodies are at (a, b) and (c, d), and j is any other quantity.
VALUES = {
    "t": 0.04 * STEPS, "n": STEPS + 1, "a": 0.125 + 0.01 * STEPS, "b": 0.5 - 0.02 * STEPS, "c": 0.875 - 0.03 * STEPS,
    "d": 0.25 + 0.015 * STEPS, "j": 7.5 - 0.3 * STEPS,
}  # fmt: skip
VALUES |= {name.upper(): 1000 * VALUES[name] for name in "tabcd"} | {"r": np.hypot(VALUES["a"], VALUES["b"])}


def rows(*layouts, mark=",", point="."):
    """For each step, a row of each layout. A word of a layout is a letter of VALUES, a _ for no value, or itself."""

    def cell(word, step):
        return f"{VALUES[word][step]:.10g}".replace(".", point) if word in VALUES else word.strip("_")

    return "".join(mark.join(cell(w, step) for w in each.split()) + "\n" for step in STEPS for each in layouts)


def tabs(*layouts):
    return rows(*layouts, mark="\t")


@pytest.fixture
def read(tmp_path):
    def read(text, columns=None, encoding="utf-8"):
        (tmp_path / "lab.txt").write_bytes(text.encode(encoding))
        return read_runs(tmp_path / "lab.txt", columns)

    return read


def assert_holds(run, bodies, clock="t", flags=""):
    """`bodies` gives the letters of each one's axes, by its name."""
    assert [track.name for track in run.tracks] == list(bodies)
    assert (run.in_pixels, run.in_frames) == ("pixels" in flags, "frames" in flags)
    for track, letters in zip(run.tracks, bodies.values(), strict=True):
        assert_allclose(track.times, VALUES[clock], atol=1e-9)
        assert_allclose(track.positions, np.column_stack([VALUES[each] for each in letters]), atol=1e-8)


ONE, CARTS, PUCKS = {"1": "ab"}, {"1": "a", "2": "c"}, {"1": "ab", "2": "cd"}
MASSES = {"mass A": "ab", "mass B": "cd"}
LOGGER_PRO = "Vernier Format 2\ncarts.cmbl 1/2/2026 9:00:00 .\n"


@pytest.mark.parametrize(
    ("text", "name", "bodies"),
    [
        # Tracker
        ("\tmass A\nt\tx\ty\tr\tθr\tvx\tvy\tv\tax\tay\tpx\tpy\tp\tK\tstep\tframe\tpixelx\tpixely\tL\t\n"
         + tabs("t a b r j j j j j j j j j j n n A B j"), "1", {"mass A": "ab"}),
        ("mass_A\nt x y v_{x} a_{y} p_{x} θ_{r} pixel_{x} pixel_{y}\n" + rows("t a b j j j j A B", mark=" "), "1",
         {"mass_A": "ab"}),
        ("#multi:\n;mass A;;;mass B;;;\nt;x;y;m;x;y;m;\n" + rows("t a b 1 c d 1", mark=";", point=","), "1", MASSES),
        ("mass A\nt,x,y\n" + rows("t a b") + "\nmass B\nt,x,y\n" + rows("t c d"), "1", MASSES),
        ("mass A,,,mass B,,\nt,x,y,t,x,y\n" + rows("t a b t c d"), "1", MASSES),
        ("t,x,y\n" + "".join(",".join(f"{VALUES[k][n]:.6E}".replace(".", ",") for k in "tab") + "\n" for n in STEPS),
         "1", ONE),
        # Vernier
        (LOGGER_PRO + "Run 2\nTime\tPosition\tVelocity\tPosition\nt\tx\tv\tx\ns\tm\tm/s\tm\n\n" + tabs("t a j c"),
         "2", CARTS),
        (LOGGER_PRO + "Latest\nTime\tRed\tBlue\nt\tR\tB\ns\tm\tmm\n\n" + tabs("t a C"), "Latest",
         {"Red": "a", "Blue": "c"}),
        ("Último: Tiempo (s);Último: Posición 1 (m);Último: Posición 2 (m)\n" + rows("t a c", mark=";"), "Último",
         CARTS),
        ("Data Set 4:Time(s),Data Set 4:Position Y(m),Data Set 4:Position G(m)\n" + rows("t a c"), "4",
         {"Y": "a", "G": "c"}),
        ("Time (s),X (m),Y (m),X Velocity (m/s),X 2 (m),Y 2 (m)\n" + rows("t a b j c d"), "1", PUCKS),
        # PASCO
        ('Date and Time Run #3,Time (s) Run #3,"Position, Red (m) Run #3","Position, Blue (m) Run #3"\n'
         + rows("1/2/2026 t a c"), "3", {"Red": "a", "Blue": "c"}),
        ("Run #7\tRun #7\tRun #7\nTime (s)\tPosition (m)\tForce (N)\n" + tabs("t a j"), "7", {"1": "a"}),
        ("Tiempo (s) Serie Nº 2;Posición (m) Serie Nº 2\n" + rows("t a", mark=";", point=","), "2", {"1": "a"}),
        ("Время (с) Опыт №5;Положение (м) Опыт №5;Скорость (м/с) Опыт №5\n" + rows("t a j", mark=";"), "5", {"1": "a"}),
        ("Temps (s) Essai 2,Position (m) Essai 2,Vitesse (m/s) Essai 2\n" + rows("t a j"), "2", {"1": "a"}),
        ("Zeit (s),Ort 1 (m),Geschwindigkeit 1 (m/s),Ort 2 (m)\n" + rows("t a j c"), "1", CARTS),
        ("Tempo (s),Posição 1 (m),Posição 2 (m)\n" + rows("t a c"), "1", CARTS),
        ("Time (s),Position 1 (m),Position 2 (m),Force (N)\n" + rows("t a _ _", "t _ c _", "t _ _ j"), "1", CARTS),
        # By hand, or by a script
        ("Время, мс;х, мм;у, мм\n" + rows("T A B", mark=";"), "1", ONE),
        ("Time (s),Horizontal position (m),Vertical position (m)\n" + rows("t a b"), "1", ONE),
        ("t (s),x (m),height (m)\n" + rows("t a b"), "1", ONE),
        ("t,x,y,x2,y2\n" + rows("t a b c d"), "1", PUCKS),
        ("t,x,y,Mx,My\n" + rows("t a b c d"), "1", {"1": "ab", "M": "cd"}),
        ("t,ax,ay,bx,by\n" + rows("t a b c d"), "1", {"a": "ab", "b": "cd"}),
        ("t,xa,xb,xc\n" + rows("t a c d"), "1", {"a": "a", "b": "c", "c": "d"}),
        ("time,redx,redy,blueX,blueY\n" + rows("t a b c d"), "1", {"red": "ab", "blue": "cd"}),
        ("t,x1,x2,distance,x1_err,x2_smooth,dx,x2-x1,x1^2\n" + rows("t a c j j j j j j"), "1", CARTS),
        ("Time (s),Position (m),Distance (m)\n" + rows("t a c"), "1", CARTS),
        ("t;x1 (mm);x2\n" + rows("t A C", mark=";"), "1", CARTS),
        ("frame,time_ms,x_px,y_px,x_m,y_m\n" + rows("n T C D a b"), "1", ONE),
        ("frame,t,x,y,x_mm,y_mm\n" + rows("n t C D A B"), "1", ONE),
        ("# t (s)   x (m)   y (m)\n" + rows("t a b", mark="   "), "1", ONE),
        ("t x y\n" + tabs("t a b"), "1", ONE),
        ("x,y,dt\n" + rows("a b 0.04").replace("0.04\n", "\n", 1), "1", ONE),
        ("id,x,y,dt (ms)\n" + rows("1 a b 40", "2 c d 40").replace("40\n", "0\n", 2), "1", PUCKS),
        ("trial,t,ball,x,y\n" + rows("6 t 1 a b", "6 t 2 c d").replace("\n6,", "\n,"), "6", PUCKS),
        ("t,x1,x2\n" + rows("t a c").replace("\n0.2,", "\nthey hit here\n0.2,") + "mean,0.18,0.71\n", "1", CARTS),
        ("t,x1,x2\n" + rows("t a c") + "\nv1,v2,e\n" + rows("j j j"), "1", CARTS),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)  # fmt: skip
def test_layouts_in_metres_and_seconds(read, text, name, bodies):
    (run,) = read(text)
    assert run.name == name and all(track.mass is None for track in run.tracks)
    assert_holds(run, bodies)


BIG, BIG_PUCKS = {"1": "AB"}, {"1": "AB", "2": "CD"}
TRACKMATE = (
    "LABEL,ID,TRACK_ID,QUALITY,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME,RADIUS,ELLIPSE_X0,ELLIPSE_Y0\n"
    "Label,Spot ID,Track ID,Quality,X,Y,Z,T,Frame,Radius,Ellipse center x0,Ellipse center y0\n"
    "Label,Spot ID,Track ID,Quality,X,Y,Z,T,Frame,R,El. x0,El. y0\n"
    ",,,(quality),(pixel),(pixel),(pixel),(sec),,(pixel),(pixel),(pixel)\n"
)
BLOBS = rows("j A B n", "j C D n").splitlines(True)
SPOTS = rows("ID j 1 j A B 0 n n j j j", "ID j 2 j C D 0 n n j j j", "ID j _ j j j 0 n n j j j").splitlines(True)


@pytest.mark.parametrize(
    ("text", "bodies", "clock", "flags"),
    [
        ("Frame\tX1\tY1\tFlag1\tX2\tY2\tFlag2\nTracks 1 to 2\n" + tabs("n A B _ C D *")
         + "\nTrack\tLength\tDistance traveled\tNr of Frames\n" + tabs("n j j 12"), BIG_PUCKS, "n", "pixels frames"),
        ("Frame X1 Y1 Flag1 X2 Y2 Flag2\nTracks 1 to 2\n" + rows("n A B _ _ C D *", mark=" ")
         + "Track Length Distance traveled Nr of Frames\n" + rows("n j j 12", mark=" "),
         BIG_PUCKS, "n", "pixels frames"),
        (" ,Track n°,Slice n°,X,Y,Distance,Velocity,Pixel Value\n" + rows("n 1 n A B j j j") + rows("n 2 n C D j j j"),
         BIG_PUCKS, "n", "pixels frames"),
        (TRACKMATE + "".join(SPOTS[18:] + SPOTS[:18]), BIG_PUCKS, "n", "pixels frames"),
        (" ,Label,Area,X,Y,XM,YM,BX,BY,Width,Height,Slice\n" + rows("n film j A B j j j j j j n")
         + "13,Mean,1,2,3,4,5,6,7,8,9,6.5\n14,Max,1,2,3,4,5,6,7,8,9,13\n", BIG, "n", "pixels frames"),
        ("Area XM YM\n" + rows("n j A B", mark=" "), BIG, "n", "pixels frames"),
        ("Area,X,Y,Slice\n" + "".join(BLOBS[n] for n in (0, 1, 3, 2, *range(4, 24))),
         BIG_PUCKS, "n", "pixels frames"),
        ("frame,id,x1,y1,x2,y2,center_x,center_y,w,h\n" + rows("n 1 j j j j A B j j"), BIG, "n", "pixels frames"),
        ("frame,cx,cy,mx,my\n" + rows("n A B j j"), BIG, "n", "pixels frames"),
        ("y,x,mass,size,frame,particle\n" + rows("B A j j n 1"), BIG, "n", "pixels frames"),
        ("frame,color,x,y\n" + rows("n red A B", "n blue C D"), {"red": "AB", "blue": "CD"}, "n", "pixels frames"),
        ("frame,x,y\n" + rows("n a b"), ONE, "n", "pixels frames"),
        ("frame,x,y,inference_time_ms\n" + rows("n A B j"), BIG, "n", "pixels frames"),
        ("Кадр;x, пикс;y, пикс\n" + rows("n a b", mark=";"), ONE, "n", "pixels frames"),
        ("frame,time,x,y\n" + rows("n t a b"), ONE, "t", "pixels"),
        ("x,y,timestamp,frame_id\n" + rows("A B t n"), BIG, "t", "pixels"),
        ("t,x,y\n" + rows("t A B"), BIG, "t", "pixels"),
        *((f"t;{x};{x.replace('x', 'y', 1)}\n" + rows("t a b", mark=";"), ONE, "t", "pixels")
          for x in ("x (px)", "x_px", "x, px", "xPix", "x [Pixels]", "x (píxeles)", "x/pixel")),
        ("t,pixel_x,pixel_y\n" + rows("t a b"), ONE, "t", "pixels"),
        ("t,x,y\nframes,m,m\n" + rows("n a b"), ONE, "n", "frames"),
        ("t,x (m),y (m)\n" + rows("n a b"), ONE, "n", "frames"),
        ("frame,x_mm,y_mm\n" + rows("n A B"), ONE, "n", "frames"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)  # fmt: skip
def test_what_may_be_pixels_or_frames_is_marked(read, text, bodies, clock, flags):
    (run,) = read(text)
    assert all(track.mass is None for track in run.tracks)
    assert_holds(run, bodies, clock, flags)


@pytest.mark.parametrize(("start", "in_pixels"), [(2.5, False), (312.5, True)])
def test_bare_positions_that_are_too_large_for_a_lab_are_pixels(read, start, in_pixels):
    (run,) = read(f"t,x\n0,{start}\n0.04,{start + 0.25}\n")
    assert (run.in_pixels, run.in_frames) == (in_pixels, False)


def test_a_trackers_mark_for_a_lost_body_is_a_gap(read):
    (run,) = read("frame,x,y\n" + rows("n A B") + "13,-1,-1\n14,None,None\n15,0,0\n")
    assert_holds(run, BIG, "n", "pixels frames")


QUALISYS = "NO_OF_MARKERS\t2\nFREQUENCY\t25\nEVENT\tstart\t3\t0.08\nDATA_INCLUDED\t3D\nMARKER_NAMES\tL\tR\n"
RIGID = "NO_OF_BODIES\t2\nFREQUENCY\t25\nDATA_INCLUDED\t6D\nBODY_NAMES\tL\tR\n"
TURN, TURN_NAMES = " j" * 13, "\tY\tZ\tRoll\tPitch\tYaw\tResidual" + "".join(f"\tRot[{n}]" for n in range(9))


@pytest.mark.parametrize(
    "text",
    [
        QUALISYS + "TRAJECTORY_TYPES\tMeasured\tMixed\n" + tabs("A B C C D A"),
        QUALISYS + tabs("n t A B C C D A _"),
        QUALISYS + "L X\tL Y\tL Z\tR X\tR Y\tR Z\n" + tabs("A B C C D A"),
        QUALISYS + "Frame\tTime\tL X\tL Y\tL Z\tL Type\tR X\tR Y\tR Z\tR Type\n" + tabs("n t A B C Measured C D A Gap"),
        QUALISYS + tabs("A B C C D A") + "0.000\t0.000\t0.000\tNULL\tNULL\tNULL\n",
        RIGID + tabs(f"A B C{TURN} _ C D A{TURN}"),
        RIGID + f"Frame\tTime\tL X{TURN_NAMES}\t\tR X{TURN_NAMES}\n" + tabs(f"n t A B C{TURN} _ C D A{TURN}"),
    ],
    ids=range(7),
)
def test_qualisys(read, text):
    assert_holds(read(text)[0], {"L": "abc", "R": "cda"})


def test_qualisys_with_no_names_in_2d_and_at_the_origin(read):
    assert_holds(read(QUALISYS.replace("L\tR", "\t") + tabs("A B C C D A"))[0], {"1": "abc", "2": "cda"})
    assert_holds(read(QUALISYS.replace("3D", "2D") + tabs("A B C D"))[0], {"L": "AB", "R": "CD"}, flags="pixels")
    (run,) = read(QUALISYS + "".join(f"1\t1\t1\t{max(step - 5, 0)}\t0\t0\n" for step in STEPS))
    assert_allclose(run.tracks[1].positions[:, 0], np.maximum(STEPS - 5, 0) / 1000)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("".join(f"{LOGGER_PRO}{name}\nTime\tX\tX 2\nt\tX\tX 2\ns\tm\tm\n\n" + tabs("t a c") + "\n"
                 for name in ("Run 3", "Latest")), ["3", "Latest"]),
        ("Trial 4\nt,x1,x2\n" + rows("t a c") + "\nTrial 9\n" + rows("t a c"), ["4", "9"]),
        ("springs\nt,x1,x2\n" + rows("t a c") + "\nclay\nx1,x2,t\n" + rows("a c t"), ["springs", "clay"]),
        ("springs,,,,clay\nt,x1,x2,,t,x1,x2\n" + rows("t a c _ t a c"), ["springs", "clay"]),
        ("t,x1,x2,t,x1,x2\n" + rows("t a c t a c"), ["1", "2"]),
        ("t,x1,x2\n" + rows("t a c") + "t,x1,x2\n" + rows("t a c"), ["1", "2"]),
        ("run,t,x1,x2\n" + rows("soft t a c") + rows("8 t a c"), ["soft", "8"]),
    ],
    ids=range(7),
)  # fmt: skip
def test_runs_keep_their_names(read, text, names):
    runs = read(text)
    assert [run.name for run in runs] == names
    for run in runs:
        assert_holds(run, CARTS)


@pytest.mark.parametrize(
    ("header", "encoding", "body"),
    [
        ("Время, с;Координата шара, м", "cp1251", "шара"),
        ("t, с;x, м", "cp1251", "1"),
        ("Tiempo (s);Posición móvil (m)", "cp1252", "móvil"),
        ("Zeit (s);Höhe (m)", "cp1252", "1"),
        ("Время, с;Координата шара, м", "utf-16", "шара"),
        ("t;x;θ;ω", "utf-8", "1"),
    ],
)
@pytest.mark.parametrize("count", [3, 3000])
def test_text_as_excel_saves_it(read, header, encoding, body, count):
    text = header + "\r\n" + "".join(f"{step / 100};0,25\r\n" for step in range(count))
    (run,) = read(text.replace(".", ","), encoding=encoding)
    assert [(track.name, len(track.times), track.positions[0, 0]) for track in run.tracks] == [(body, count, 0.25)]


def sheet(header, layout, as_text=False):
    cells = [line.split(";") for line in rows(layout, mark=";", point="," if as_text else ".").splitlines()]
    return [header, *([cell if as_text or not cell else float(cell) for cell in row] for row in cells)]


def test_each_sheet_of_a_workbook_that_holds_positions_gives_runs(tmp_path):
    moved = [["Our carts"], [], *(["", "", *row] for row in sheet(["t (s)", "x1\n(m)", "x2 (m)"], "t a c"))]
    moved[2] += ["", "mass 1 (g)", "gap (m)"]
    moved[3] += ["", 250.0, 0.04]
    moved[6] += ["", "", "slope"]
    moved[7] += ["", "", 0.25]
    typed = sheet(["t", "x1", "x2"], "t a c", as_text=True)
    typed[2][1] = 0.135
    sheets = {
        "Notes": [["mass", 0.25], ["e", 0.8]],
        "Springs": moved + [[], ["", "", "e", 0.8]],
        "Empty": [],
        "Run 5": typed,
    }
    runs = read_runs(write_ods(tmp_path / "lab.ods", sheets))
    assert [run.name for run in runs] == ["Springs", "5"]
    assert [track.mass for track in runs[0].tracks] == [0.25, None]
    for run in runs:
        assert_holds(run, CARTS)


def test_a_workbooks_columns_can_be_named_and_its_complaints_name_the_cell(tmp_path):
    table = [["", *row] for row in sheet(["when", "left", "right"], "t a c")]
    with pytest.raises(UnclearColumns) as unclear:
        read_runs(write_ods(tmp_path / "lab.ods", {"A": table}))
    assert unclear.value.rows[0] == ["when", "left", "right"]
    assert_holds(read_runs(tmp_path / "lab.ods", "t,x1,x2")[0], CARTS)
    table[3][2] = "1,234"
    with pytest.raises(InputError, match="sheet “A”: row 4, column x1: “1,234” has a comma"):
        read_runs(write_ods(tmp_path / "lab.ods", {"A": table}), "t,x1,x2")


def test_a_sheet_of_numbers_with_no_names_is_not_passed_over_in_silence(tmp_path):
    sheets = {"Monday": sheet(["t", "x1", "x2"], "t a c"), "Tuesday": sheet([], "t a c")[1:], "Notes": [["mass", 0.25]]}
    (remark,) = measure(write_ods(tmp_path / "lab.ods", sheets)).file_remarks
    assert "“Tuesday” was not read" in remark


@pytest.mark.parametrize(
    ("header", "first", "layout", "mark", "columns"),
    [
        ("Time,x1,x2", "10:15:02.35", "%H:%M:%S.%f", ",", None),
        ("Time (hh:mm:ss.sss),x1,x2", "23:59:59.8", "%H:%M:%S.%f", ",", None),
        ("Время;x1;x2", "10:15:02.35", "%d.%m.%Y %H:%M:%S,%f", ";", None),
        ("timestamp\tx1\tx2", "12:59:59.8", "%I:%M:%S.%f %p", "\t", None),
        ("t x1 x2", "10:59:59.8", "%M:%S.%f", " ", None),
        ("", "10:15:02.35", "%Y-%m-%dT%H:%M:%S.%fZ", ",", "t,x1,x2"),
    ],
)
def test_times_of_day_count_from_their_first_minute(tmp_path, header, first, layout, mark, columns):
    start = datetime.strptime("2025-03-04 " + first, "%Y-%m-%d %H:%M:%S.%f")
    lines = rows("a c", mark=mark, point="," if mark == ";" else ".").splitlines()
    stamps = [(start + timedelta(seconds=each)).strftime(layout) for each in VALUES["t"]]
    text = "\n".join([header, *map(mark.join, zip(stamps, lines, strict=True))])
    (tmp_path / "log.csv").write_text(text, encoding="utf-8")
    (run,) = open_document(tmp_path / "log.csv", RecordingOptions(columns=columns)).content.runs
    assert not run.in_frames
    for track, letter in zip(run.tracks, "ac", strict=True):
        assert_allclose(track.times, float(first[6:]) + VALUES["t"], atol=1e-9)
        assert_allclose(track.positions[:, 0], VALUES[letter])


def test_the_instruments_clock_is_preferred_to_the_time_of_day(read):
    assert_holds(read("Time (s),timestamp,x1,x2\n" + rows("t 10:15:02.350 a c"))[0], CARTS)


def test_the_old_kind_of_workbook():
    (run,) = read_runs(LAB / "carts.xls")
    assert run.name == "Опыт с пружиной"
    assert_holds(run, CARTS)


STATES = ["t", "id", "x", "vx", "mass", "radius"], "t 1 a j 2 d"


def test_checking_reads_the_same_kinds_of_file(tmp_path):
    table = [["My engine"], *(["", *row] for row in sheet(*STATES)), ["", "", "", "", "", "", "", "", "a note"]]
    paths = [write_ods(tmp_path / "states.ods", {"Notes": [["by me"]], "States": table})]
    for encoding in ("cp1251", "utf-16"):
        paths.append(tmp_path / f"{encoding}.csv")
        paths[-1].write_text("Время, с;id;x, м;vx;масса;радиус\n" + rows(STATES[1], mark=";", point=","), encoding)
    for path in paths:
        recording = read_recording(path)
        assert_allclose(recording.positions[:, 0], VALUES["a"])
        assert recording.masses.tolist() == [2] * 12
    assert isinstance(open_document(paths[0]).content, Checked)
    with pytest.raises(InputError, match="the sheets A, B each hold a recording"):
        read_recording(write_ods(tmp_path / "two.ods", {"A": table, "B": table}))


def test_the_open_dialog_lists_every_kind():
    assert {path.suffix for path in LAB.iterdir()} - {".json"} | {".ods", ".zip"} <= set(RECORDING_SUFFIXES)


def test_trackers_r_is_no_radius(tmp_path):
    (path := tmp_path / "ball.txt").write_text("t\tx\ty\tr\tvx\tvy\tm\n" + tabs("t a b r 0.25 -0.5 1"))
    assert isinstance(open_document(path).content, Measurement)
    assert read_recording(path, mass=1, radius=0.02).radii.tolist() == [0.02] * 12


PHYPHOX = "Time (s),Acceleration x (m/s^2),Acceleration y (m/s^2),Absolute acceleration (m/s^2)\n" + rows("t j a b")


@pytest.mark.parametrize(
    "text",
    [
        PHYPHOX,
        "Time (s),Magnetic Field x (µT),Magnetic Field y (µT)\n" + rows("t a b"),
        "Время (с);Сила (Н)\n" + rows("t a", mark=";"),
        "time,ax,ay,az,gx,gy,gz\n" + rows("t a b c d j j"),
        "t,x (m/s²),y (m/s²)\n" + rows("t a b"),
        "mass A\nt\tvx\tvy\tv\tframe\n" + tabs("t a b c n"),
        "mass A\nt\tpx\tpy\n" + tabs("t a b"),
        "file,v1,p_before_x,p_before_y,dp_x,dp_y\n" + rows("one.tsv j a b c d"),
        "t,x,y\n" + rows("t _ _"),
    ],
    ids=range(9),
)
def test_a_file_with_no_positions_is_told_just_that(read, text):
    with pytest.raises(InputError, match="has no positions") as error:
        read(text)
    assert "--columns" not in str(error.value)


def test_so_is_a_zip_or_a_workbook_of_phyphox(tmp_path):
    device = [["property", "value"], ["version", "1.1.16"], ["accelerometer Range", 78.4]]
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("Raw Data.csv", PHYPHOX)
        archive.writestr("meta/device.csv", "\n".join(f"{key},{value}" for key, value in device))
        archive.writestr("meta/time.csv", "event,experiment time,system time\nSTART,0,1.7E9\nPAUSE,5.1,1.8E9\n")
    raw = sheet(PHYPHOX.partition("\n")[0].split(","), "t j a b")
    for path in (tmp_path / "export.zip", write_ods(tmp_path / "export.ods", {"Raw Data": raw, "Device": device})):
        for open_it in (read_runs, open_document):
            with pytest.raises(InputError, match=r"export\.\w+: this file has no positions; export the columns"):
                open_it(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,x,y,Position 2\n" + rows("t a b c"), "“2” has no y column"),
        ("t,x1 (px),x2 (m)\n" + rows("t A c"), "“x1 .px.” and “x2 .m.” cannot be compared"),
        ("t,x,y\n" + rows("t a b").replace("\n0.2,", "\nO.2,"), "row 7, column t: “O.2” is not a number"),
        ("t,x,y\n" + rows("t a b", point=","), "row 2 has 5 values, but the header has 3"),
        ("t x1 x2\n" + rows("t a c", mark=" ").replace(" 0.135", ""), "row 3 has fewer values than others"),
        ("frame,x,y\n" + rows("n A B", "n C D").replace("\n7,", "\n7,9"), "add a column of ids"),
        ("NO_OF_CAMERAS\t1\nDATA_INCLUDED\t2D\n" + tabs("n t A B"), "export the 3D data"),
        ("t,x1,x2\n" + rows("t a lost"), "row 2, column x2: “lost” is not a number"),
        ("time,x,y\n" + rows("10:15:02 a b"), "row 2, column time: “10:15:02” is not a number"),
        ("when,x,y\n" + rows("t a b"), "--columns"),
        ("PK\x03\x04 and no more", "damaged"),
    ],
    ids=range(11),
)  # fmt: skip
def test_what_cannot_be_known_is_refused_by_name(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_named_columns_may_be_frames_and_pixels(read):
    assert_holds(read(rows("n A B"), "frame,x,y")[0], BIG, "n", "pixels frames")
    assert_holds(read("when,u_px,w_px\n" + rows("t a b"), "t,x,y")[0], ONE, flags="pixels")
    assert_holds(read(rows("T A j B"), "t (ms),x (mm),-,y (mm)")[0], ONE)


# From each file's own first row of values: its bodies, their first positions in metres or pixels, and its flags
CASES = {
    "ball-bounce.xlsx": ({"1": [0.801]}, False, False),
    "capstone-cart-b.csv": ({"1": [0.109]}, False, False),
    "excel-cp1251.csv": ({"1": [-0.5282], "2": [0.1206]}, False, False),
    "excel-unicode.txt": ({"1": [-0.5291791], "2": [0.1220661]}, False, False),
    "frames-pixels-tabs.txt": ({"1": [41.3956, 50.1037]}, True, True),
    "imagej-frames-pixels.csv": ({"1": [41.3956, 50.1037]}, True, True),
    "imagej-with-summary.csv": ({"1": [41.3956, 50.1037]}, True, True),
    "logger-pro-video.txt": ({"1": [-0.5164592, -0.01909216], "2": [0.1160187, -0.02137919]}, False, False),
    "opencv-disks-frames.csv": ({"0": [0.668455, 0.024248], "1": [0.330788, 0.024016]}, False, True),
    "puck-dt-column.csv": ({"1": [0.50012, 0.10022]}, False, False),
    "tracker-with-r.txt": ({"mass A": [-0.5281786, 0.01618652], "mass B": [0.1183032, -0.05772873]}, False, False),
}


@pytest.mark.parametrize("name", CASES)
def test_the_cases_are_read(name):
    (run,), (starts, *flags) = read_runs(LAB / name), CASES[name]
    assert {track.name: track.positions[0].tolist() for track in run.tracks} == {
        body: pytest.approx(start) for body, start in starts.items()
    }
    assert [run.in_pixels, run.in_frames] == flags


def test_no_case_is_taken_for_an_engines_recording():
    for case in json.loads((LAB / "cases.json").read_text()):
        with pytest.raises(InputError) as error:
            read_recording(LAB / case["files"][0])
        is_measured = isinstance(error.value, PositionsOnly) or getattr(error.value, "from_instrument", False)
        assert is_measured == (case["hits"] != 0), error.value


def test_mangled_files_are_read_or_get_a_message(read):
    generator, count = random.Random(4), 0
    texts = [TRACKMATE + "".join(SPOTS), QUALISYS + tabs("A B C C D A"), "A\nt x y dt\n" + rows("t a b j", mark=" ")]
    texts.append(LOGGER_PRO + "Latest\nTime\tX\tX 2\nt\tX\tX 2\ns\tm\tm\n\n" + tabs("t a c") + "\nv\te\n1\t2\n")
    for index in range(400):
        try:
            runs = read(mangled(texts[index % 4], generator))
        except InputError:
            continue
        count += 1
        assert all((np.diff(t.times) > 0).all() and np.isfinite(t.positions).all() for r in runs for t in r.tracks)
    assert count > 100


def test_a_hundred_thousand_positions_take_under_a_second(read):
    text = "frame,id,x,y\n" + "".join(f"{n // 2},{n % 2},{n % 977 + 0.25},{n % 613 + 0.5}\n" for n in range(100_000))
    start = time.process_time()
    (run,) = read(text)
    assert time.process_time() - start < 1 and [len(track.times) for track in run.tracks] == [50_000] * 2


@pytest.mark.parametrize("empty", ["\n", ",,,,\n", "\t\t\r\n"])
@pytest.mark.parametrize("layout", ["{empty}{names}{rows}", "Carts\n{empty}{names}{rows}", "{names}{empty}{rows}"])
def test_empty_rows_do_not_count_against_the_rows_in_which_a_table_must_start(tmp_path, empty, layout):
    path = tmp_path / "lab.csv"
    path.write_text(layout.format(empty=empty * 300, names="t,x1,x2\n", rows=rows("t a c")))
    ((first, second),) = (run.tracks for run in read_runs(path))
    assert_allclose(np.c_[first.times, first.positions, second.positions], np.c_[VALUES["t"], VALUES["a"], VALUES["c"]])
    path.write_text(empty * 300 + "t,id,x,vx,r,m\n" + rows("t 1 a 0.25 0.01 1"))
    assert_allclose(read_recording(path).times, VALUES["t"])


def test_a_clock_that_repeats_a_time_while_the_bodies_move_on_loses_no_row(tmp_path):
    path, count = tmp_path / "lab.csv", np.arange(60)
    slipped, stuck = (count - (count > 20)) / 100, np.minimum(count, 45) / 100
    for written, step in [(slipped, 0.01), (stuck, 0.01), (count / 120, 1 / 120), (count / 240, 1 / 240)]:
        path.write_text("t,x1,x2\n" + "".join(f"{t:.2f},{0.005 * n:.3f},0.5\n" for n, t in enumerate(written)))
        for track in read_runs(path)[0].tracks:
            assert_allclose(track.times, step * count, rtol=0.01)


def test_equal_steps_under_dt_are_no_repeated_time(tmp_path):
    first, *others = rows("0.04 a c").splitlines(keepends=True)
    (tmp_path / "lab.csv").write_text("".join(["dt,x1,x2\n", first.replace("0.04", "0"), *others]))
    assert_allclose(read_runs(tmp_path / "lab.csv")[0].tracks[0].times, VALUES["t"])


def test_balls_in_an_even_row_with_no_ids_are_not_one_that_moves_on(tmp_path):
    (tmp_path / "lab.csv").write_text("t,x\n" + rows("t 0.125", "t 0.25", "t 0.375", "t 0.5", "t 0.625"))
    assert [len(track.times) for track in read_runs(tmp_path / "lab.csv")[0].tracks] == [12] * 5


def test_a_row_that_is_written_twice_moves_no_time(tmp_path):
    lines = rows("t a c").splitlines(keepends=True)
    (tmp_path / "lab.csv").write_text("".join(["t,x1,x2\n", *lines[:6], *lines[5:]]))
    assert_allclose(read_runs(tmp_path / "lab.csv")[0].tracks[0].times, VALUES["t"])
