"""Each game's own rules for walls and warps, applied to its maps.

A wall is a box (left, top, right, bottom) in tiles, which may have no thickness. A warp is a box,
the name of a map, and a column and a row there.
"""

import itertools
import re


def cell_box(cell):
    return (cell[0], cell[1], cell[0] + 1, cell[1] + 1)


def closed_sides(cell, tile):
    left, top, right, bottom = cell_box(cell)
    sides = {
        "left": (left, top, left, bottom),
        "right": (right, top, right, bottom),
        "up": (left, top, right, top),
        "down": (left, bottom, right, bottom),
    }
    for name in ("enter_from", "exit_from"):
        if name in tile.properties:
            assert tile.flips == 0, "flipped ledges are not handled"
            listed = (tile.properties[name] or "").split(",")
            yield from (box for side, box in sides.items() if side not in listed)


def tuxemon(tmx):
    walls, warps = [], []
    for thing in tmx.objects:
        if thing.kind == "collision" and not thing.line:
            walls.append(thing.box)
        elif thing.kind.startswith("collision"):
            for (x0, y0), (x1, y1) in itertools.pairwise(thing.line):
                walls.append((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
        for action in thing.properties.values():
            if to := re.match(
                r"transition_teleport (\w+)\.tmx,(\d+),(\d+)", action or ""
            ):
                warps.append((thing.box, to[1], int(to[2]), int(to[3])))
    for layer in tmx.layers.values():
        for cell, tile in layer.items():
            if "surfable" in tile.properties:
                walls.append(cell_box(cell))
            walls.extend(closed_sides(cell, tile))
    return walls, warps


def manaworld(tmx):
    warps = [
        (thing.box, p["dest_map"], int(p["dest_x"]), int(p["dest_y"]))
        for thing in tmx.objects
        if thing.kind == "warp" and (p := thing.properties)
    ]
    return [cell_box(cell) for cell in tmx.layers["Collision"]], warps


def with_tile_data(tmx, layer):
    cells = {cell: tile.properties for cell, tile in tmx.layers[layer].items()}
    for thing in tmx.objects:
        if thing.name == "TileData" and thing.layer == layer:
            left, top, right, bottom = map(round, thing.box)
            for cell in itertools.product(range(left, right), range(top, bottom)):
                if cell in cells:
                    cells[cell] = cells[cell] | thing.properties
    return cells


def ridgeside(tmx):
    back = with_tile_data(tmx, "Back")
    walls, warps = [], []
    for cell in itertools.product(range(tmx.columns), range(tmx.rows)):
        if cell not in back or back[cell].keys() & {"NoPath", "NPCBarrier"}:
            walls.append(cell_box(cell))
    for cell, properties in with_tile_data(tmx, "Buildings").items():
        action = (properties.get("Action") or "none").split()
        if not properties.keys() & {"Passable", "NPCPassable"} and action[0] != "Door":
            walls.append(cell_box(cell))
        if action[0] in ("Warp", "LockedDoorWarp"):
            warps.append((cell_box(cell), action[3], int(action[1]), int(action[2])))
    return walls, warps


# The folder of each game's maps, and its rules.
GAMES = {
    "tuxemon": ("maps", tuxemon),
    "manaworld": ("maps", manaworld),
    "ridgeside": ("Assets/Maps", ridgeside),
}
