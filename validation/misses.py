"""The targets that are known not to be met. docs/limits.md is written from these and the records.

A row that misses its must passes only if it is listed here, and is no worse than it says. After a
change here, `cargo xtask validate --pages` writes the pages again.
"""

from .verdicts import Miss

MISSES = (
    Miss(
        asked="The DeepMind fish swims at least 1 body length in 20 s when its tail beats",
        why="Lift has no lag and leaves no wake, so short, fast strokes give little thrust. On "
        "slow ones it pitches over, since no fin steadies it, and swims back towards its start",
        advice="Take the thrust of a flapping tail as rough, and check it against your robot",
        case="fish_swims",
        row="Fish: lengths swum in 20 s, tail beating at {}",
        worst={"0.5 Hz": 0.7, "3 Hz": 0.3, "4 Hz": 0.1},
    ),
    Miss(
        asked="An unevenly triangulated hull turns under 0.1° in ten minutes of calm, here "
        "the DTMB 5415 let go above its draft",
        why="This mesh's sides really differ. It comes out of a bob with a slow yaw, which little "
        "damps. A plainly lopsided hull turns by tens of degrees, and one whose sides are alike "
        "does not turn",
        advice="Mirror one half of your mesh, or start it at its draft",
        case="calm_heading",
        row="DTMB 5415: turn in ten minutes of calm, let go {}",
        worst={"0.5 m high": 4, "1 m high": 6},
    ),
    Miss(
        asked="The highest waves of a wake at Froude 0.4 lie at 16.5° to 20°",
        why="On a hull with fine ends the bow's and the stern's waves partly cancel near the cusp. "
        "Michell's theory puts the ellipsoid's at the same angle as we do",
        advice="Nothing: the range of angles suits only a blunt hull",
        case="kelvin_wake",
        row="The {} at Froude 0.4: angle of the highest waves, 8 to 12 lengths astern",
        worst={"slender ellipsoid": 15.25, "built-in launch": 15.0},
    ),
    Miss(
        asked="A dropped sphere follows its record to 0.1 of the drop with the surface level on, "
        "here with `shallow` forced",
        why="Shallow water moves short waves too fast, so it radiates them wrongly",
        advice='Leave `model = "auto"`, which chooses dispersive waves here and meets the target',
        case="sphere_drop_with_waves",
        row="sphere_drop.toml with `shallow` forced on {}: RMS error",
        worst={"cells of 3 cm": 0.15, "cells of 6 cm": 0.15},
    ),
    Miss(
        asked="Still water with all five levels on stays under 2 cm/s, here with another solver "
        "than the default, or on a slope",
        why="DFSPH shuffles a new packing for a second, IISPH sets up a flow that lasts, and no "
        "even packing fits a slope. WCSPH on a flat bed meets it",
        advice="Keep a zone's default, WCSPH, and over a slope read mean flows, not particles",
        case="zone_still_water",
        row="Still water, {}: the fastest particle in 4 s",
        worst={"DFSPH": 5, "IISPH": 16, "WCSPH on a slope of 1 in 8": 60},
    ),
    Miss(
        asked="A wave's orbital velocity reaches the Stokes level within 15 %, here with another "
        "solver than the default",
        why="These solvers' particles shuffle under the wave's strain, and the finer levels get "
        "that jitter. WCSPH meets it",
        advice="Keep a zone's default, WCSPH",
        case="zone_flow",
        row="A 2 cm swell, {}: worst error at the Stokes level",
        worst={"DFSPH": 38, "IISPH": 28},
    ),
    Miss(
        asked="A float's draft moves by under 5 % as the particle zone passes, here as it starts",
        why="A float follows the ripples of a zone that settles round it, by up to a tenth of a "
        "spacing, however little it draws",
        advice="Keep the spacing under half of the draft",
        case="zone_draft",
        row="Change of draft as the zone {}",
        worst={"starts round a slab, WCSPH": 15},
    ),
    Miss(
        asked="A sphere's added mass is within 5 % of Lamb's 0.5, here among particles",
        why="The error is first order in the spacing. The hull model meets it",
        advice="Leave a body to the hull model where its inertia matters, or use a finer spacing",
        case="added_mass_in_particles",
        row="A ball's added mass over its displaced mass, {}",
        worst={"6 particles across": 1.05, "9 particles across": 0.9, "12 particles across": 0.8},
    ),
    Miss(
        asked="A bead sinks in a lattice zone as its hull model says, within 25 %",
        why="Six cells across do not resolve its boundary layer, so its drag is too high",
        advice="Use a lattice zone's loads only at low Reynolds numbers, or with finer cells",
        case="bead_in_a_lattice_zone",
        row="A 12 mm bead, 6 cells across: its speed after 0.4 s, against the hull model's",
        worst={"": 37},
    ),
    Miss(
        asked="The lattice keeps 70 % of its speed among obstacles",
        why="Each link that a surface cuts is gathered and scattered by itself, while the bulk "
        "goes 16 cells at a time. A moving body also cuts the steps in a pass over memory. With "
        "AVX-512 the bulk is faster, and the share has been as low as a half",
        advice="Allow up to twice the time for a porous bed or a moving body",
        case="lattice_obstacles",
        row="The lattice with {} across",
        worst={"64 fixed spheres 20 cells": 42, "a moving sphere 20 cells": 42},
    ),
    Miss(
        asked="A batch costs at most 5x the same batch dry, with an aim of 2x",
        why="By `perf`, MuJoCo takes a quarter of the step. Summing 64 waves at 21 points, near "
        "the processor's peak rate, takes nearly as much, so those two alone use up the aim. A "
        "third finds the hull's loads. About half of a dry step is the timers that MuJoCo's "
        "bindings turn on",
        advice="Use fewer `panels` and `components`, and take several steps a call",
        case="batch",
        row="1,024 boats, {}",
        worst={
            "one step a call": None,
            "ten steps a call": None,
            "one step a call, MuJoCo's timers off": 7,
        },
    ),
    Miss(
        asked="An aim of 25x the NumPy callback for a box in MuJoCo",
        why="By `perf`, MuJoCo and Python take two thirds of the time that the aim allows. The "
        "water's part has no hot spot: clipping the panels and their drag take a twelfth of the "
        "step each, and no other stage a twentieth",
        advice="Take several steps a call, or give the hull fewer `panels`",
        case="mujoco_box",
        row="A floating box in MuJoCo, {}",
        worst={"by `load`": None, "by `attach`": None},
    ),
    Miss(
        asked="An aim of 10 % of the five levels' step for transfers and upkeep",
        why="By `perf`, a third of it drives the particles round the zone's edge, which are most "
        "of so small a zone, in every substep. A third serves the two grid zones, and the rest "
        "samples the surface and gauges the particles. No other stage is a tenth of it",
        advice="Switch off the levels that you do not read",
        case="five_levels",
        row="five_levels.toml: transfers and zone upkeep",
        worst={"": None},
    ),
    Miss(
        asked="An aim of 200x real time for destroyer.toml",
        why="By `perf`, three quarters of the run sums 256 waves at the hull's vertices, on one "
        "thread. A processor with AVX-512 has met the aim",
        advice="Use fewer `components` or `panels`",
        case="destroyer",
        row="destroyer.toml, the whole command",
        worst={"": None},
    ),
    Miss(
        asked="An aim of 1.8x lbmpy for the lattice",
        why="By `perf`, the steps are nearly all in the vectorised sweep, which already outruns "
        "the memory's bandwidth. Another processor has met the aim",
        advice="Nothing",
        case="lattice",
        row="speed_lattice.toml against lbmpy",
        worst={"": None},
    ),
    Miss(
        asked="An aim of 40x pyamg for the Poisson solver",
        why="It is within the timing's noise of the aim, and has not been profiled further",
        advice="Nothing",
        case="poisson",
        row="Poisson, 1024², against pyamg",
        worst={"": None},
    ),
    Miss(
        asked="An aim that a hull of 200,000 triangles steps at the cost of the original",
        why="Both are reduced to a few hundred panels. A few per cent is the timing's own noise",
        advice="Nothing",
        case="fine_mesh",
        row="A step of the DTMB hull in 219,904 triangles",
        worst={"": None},
    ),
    Miss(
        asked="SPH's centre of mass ends within 0.04 m of SPlisHSPlasH's",
        why="With that program's wall particles on the tank's sides, its tank is a spacing smaller "
        "than ours. At the true size the two agree",
        advice="Nothing",
        case="splishsplash",
        row="SPH's centre of mass, from SPlisHSPlasH's in a smaller tank",
        worst={"": 0.065},
    ),
)
