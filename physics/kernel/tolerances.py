"""Every tolerance of the engine. All are relative; docs/model.md says what they mean for users."""

# Round-off
TOUCH = 1e-10  # a gap under this share of the contact distance is a touch
ROUND_OFF = 2e-15  # share of a coordinate, or of speed × time, that rounding may have spoilt
CALM = 1e-12  # a closing speed under this share of the spheres' speeds is rounding, not a hit
ALMOST_TOUCHING = 1e-4  # share of the squared contact distance that earns the exact touch test
CLEARLY_PARTING = 1e3  # times the calm speed, at which a pair that has just hit needs no test
SETTLED_STEP = 1e-15  # share of a contact time by which a further step of the search changes it
SETTLED_GAP = 1e-13  # share of the contact distance at which that search has arrived
ACCEPTED_OVERLAP = 1e-7  # share of the contact distance by which given spheres may overlap

# Grid
CELL_MARGIN = 1e-3  # cells a sphere may overshoot, so that one on a boundary does not flicker
CELL_REACH = 1.01  # cells that a sphere can move along an axis before it crosses, margins included

# Telling lasting contact from hits
TIGHT = 1e-2  # a hit is tight if the pair closed less than this many radii since their last hits
WEDGED = 1e-6  # radii; the same for elastic hits, which only a wedge makes endless
STRAIN_LIMIT = 4.0  # sum of (1 − e) over tight hits in a row: 98% of the rebound is spent
WEDGED_HITS = 1000  # elastic hits in a row, plus ten for each sphere, that show a wedge

# Solving contacts together
ROUND_ERROR = 1e-14  # share of a round's fastest closing speed that its solution may be out by
VANISHED = 1e-14  # share of an impulse that is left of it by rounding, when a step takes it to zero

# Solving lasting contact
HEAPED_TICKS = 2  # ticks for which a sphere with no load stays in its heap
TICK_FALL = 1e-2  # g × tick², in radii
TICK_TRAVEL = 0.1  # speed × tick, in radii
PREPAID = 0.6  # share of the coming tick's gravity given ahead; under a half, a sliding heap gains energy
REACH = 3e-2  # radii; a slow neighbour this near joins a heap's solution
GAP_SHARE = 0.8  # share of its gap that a contact may close in one tick
EXACT_CONTACTS = 24  # heaps with no more contacts than this are solved to rounding
SKIN = 2e-3  # radii; the gap kept in larger heaps, which absorbs the solver's error
SKIN_RATE = 0.1  # share of the missing skin restored in one tick
CREEP = 0.35  # skins a tick; slower than this, a sphere in a heap counts as still
QUIET_TICKS = 20  # ticks without motion after which heaps sleep
STUCK_TICKS = 6  # failed ticks in a row after which a heap moves as one body for a tick
