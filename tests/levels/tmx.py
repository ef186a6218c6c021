"""A small reader of Tiled's XML maps, which shares no code with Belfry's."""

import base64
import dataclasses
import functools
import struct
import zlib
from xml.etree import ElementTree

ID_BITS = 0x0FFFFFFF


def properties_of(element):
    return {
        p.get("name"): p.get("value", p.text)
        for p in element.findall("properties/property")
    }


@functools.cache
def tileset_in(path):
    return ElementTree.parse(path).getroot()


@dataclasses.dataclass
class Object:
    """Lengths are in tiles."""

    layer: str
    name: str
    kind: str
    box: tuple
    line: list
    properties: dict


@dataclasses.dataclass
class Tile:
    flips: int
    properties: dict


class Map:
    def __init__(self, path):
        root = ElementTree.parse(path).getroot()
        self.name = path.stem
        self.columns, self.rows = int(root.get("width")), int(root.get("height"))
        self.pixels = int(root.get("tilewidth"))
        self.properties = properties_of(root)
        by_gid = {}
        for tileset in root.findall("tileset"):
            source = tileset.get("source")
            for tile in (
                tileset_in(path.parent / source) if source else tileset
            ).findall("tile"):
                gid = int(tileset.get("firstgid")) + int(tile.get("id"))
                by_gid[gid] = properties_of(tile)
        self.layers = {
            layer.get("name"): {
                (i % self.columns, i // self.columns): Tile(
                    gid >> 29, by_gid.get(gid & ID_BITS, {})
                )
                for i, gid in enumerate(self.gids(layer.find("data")))
                if gid
            }
            for layer in root.iter("layer")
        }
        self.objects = [
            self.object(group.get("name"), element)
            for group in root.findall("objectgroup")
            for element in group.findall("object")
        ]

    @staticmethod
    def gids(data):
        if data.get("encoding") == "csv":
            return map(int, data.text.split(","))
        raw = base64.b64decode(data.text)
        if data.get("compression"):
            raw = zlib.decompress(raw, wbits=47)
        return struct.unpack(f"<{len(raw) // 4}I", raw)

    def object(self, layer, element):
        x, y, width, height = (
            float(element.get(name, 0)) / self.pixels
            for name in ("x", "y", "width", "height")
        )
        polyline = element.find("polyline")
        points = [] if polyline is None else polyline.get("points").split()
        line = [[float(n) / self.pixels for n in p.split(",")] for p in points]
        return Object(
            layer,
            element.get("name", ""),
            element.get("type", ""),
            (x, y, x + width, y + height),
            [(x + dx, y + dy) for dx, dy in line],
            properties_of(element),
        )
