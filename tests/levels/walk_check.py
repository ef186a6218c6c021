"""Checks the walks that a shard reports against a game's maps."""

import collections
import itertools
import math

from games import GAMES, cell_box
from tmx import Map

TILE_MM = 1000
# The default radius is a quarter of a tile, and rounding may take a few millimetres of it.
CLEARANCE = 0.245
# How far, in tiles, an end of a door may be from where its game has it.
DOOR_REACH = 2.3


def touches(start, end, box):
    """Whether a segment comes within CLEARANCE of a box, by clipping it to each axis."""
    first, last = 0.0, 1.0
    for axis in (0, 1):
        low, high = box[axis] - CLEARANCE, box[axis + 2] + CLEARANCE
        step = end[axis] - start[axis]
        if step == 0:
            if not low < start[axis] < high:
                return False
            continue
        enter, leave = sorted(((low - start[axis]) / step, (high - start[axis]) / step))
        first, last = max(first, enter), min(last, leave)
    return first < last


def cells_near(box):
    return itertools.product(
        range(math.floor(box[0]) - 1, math.floor(box[2]) + 2),
        range(math.floor(box[1]) - 1, math.floor(box[3]) + 2),
    )


def distance(point, box):
    return math.hypot(
        *(max(box[a] - point[a], point[a] - box[a + 2], 0) for a in (0, 1))
    )


class Ground:
    def __init__(self, tmx, rules):
        self.name, self.size = tmx.name, (tmx.columns, tmx.rows)
        walls, self.warps = rules(tmx)
        self.walls = collections.defaultdict(list)
        for wall in walls:
            self.walls[math.floor(wall[0]), math.floor(wall[1])].append(wall)
            if wall[2] - wall[0] > 1 or wall[3] - wall[1] > 1:
                for cell in cells_near(wall):
                    self.walls[cell].append(wall)

    def fault(self, start, end):
        for point in (start, end):
            if not all(
                CLEARANCE <= point[a] <= self.size[a] - CLEARANCE for a in (0, 1)
            ):
                return f"leaves {self.name} at {point}"
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(start, end))
        # A wall is filed under its top left cell, which may be one further off than its edge.
        for cell in cells_near((left - 1, top - 1, right, bottom)):
            for wall in self.walls.get(cell, ()):
                if touches(start, end, wall):
                    return f"touches the wall {wall} of {self.name} between {start} and {end}"
        return None


def place_of(point):
    return (point.get("space", ""), point.get("xMm", 0), point.get("yMm", 0))


def in_tiles(place):
    return (place[1] / TILE_MM, -place[2] / TILE_MM)


class WalkChecker:
    def __init__(self, game, folder, level):
        maps, rules = GAMES[game]
        grounds = {
            path.stem: Ground(Map(path), rules)
            for path in (folder / maps).rglob("*.tmx")
        }
        for door in level.get("doors", []):
            warp = (cell_box(door["tile"]), door["to_map"], *door["to_tile"])
            grounds[door["map"]].warps.append(warp)
        self.grounds = {
            (name.lower() if name[0].isalpha() else f"map-{name}"): ground
            for name, ground in grounds.items()
        }
        self.grounds[""] = grounds[level["main_map"]]
        self.legs = set()
        self.spaces = set()
        self.faults = []

    def check_walk(self, who, walk):
        """Returns where it ends."""
        doors = {d.get("leg", 0): d.get("space", "") for d in walk.get("doors", [])}
        here = place_of(walk["start"])
        for leg, (dx, dy) in enumerate(zip(walk["dxMm"], walk["dyMm"])):
            there = (doors.get(leg, here[0]), here[1] + dx, here[2] + dy)
            is_instant = int(walk["durationMs"][leg]) == 0
            self.check_leg(
                who,
                here,
                there,
                is_instant and (leg in doors or math.hypot(dx, dy) > 1),
            )
            here = there
        return here

    def check_leg(self, who, here, there, is_door=False):
        if (here, there, is_door) in self.legs:
            return
        self.legs.add((here, there, is_door))
        self.spaces.add(here[0])
        if is_door or here[0] != there[0]:
            fault = self.door_fault(here, there)
        else:
            fault = self.grounds[here[0]].fault(in_tiles(here), in_tiles(there))
        if fault:
            self.faults.append(f"{who} {fault}")

    def door_fault(self, here, there):
        for box, name, column, row in self.grounds[here[0]].warps:
            if (
                name == self.grounds[there[0]].name
                and distance(in_tiles(here), box) <= DOOR_REACH
                and distance(in_tiles(there), cell_box((column, row))) <= DOOR_REACH
            ):
                return None
        return f"jumps from {here} to {there}, where the game has no warp"
