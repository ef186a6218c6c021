"""Every map and mesh in the folder loads, or is refused with its cause."""

import concurrent.futures
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from setting import BELFRY, LEVELS

TILE_MAPS = {".tmx", ".tmj", ".ldtk", ".world", ".map"}
MESHES = {".obj", ".gltf", ".glb", ".tres", ".tscn", ".res"}

# What may be refused, by the end of its name, and what its error must say.
REFUSALS = {
    "tiled_oblique.tmx": "oblique",
    ".world": "world",
    ".map": "Tiled",
    ".res": "binary",
}

# The walls and places of the samples that have a convention for them.
CONVENTIONS = {
    "office.tmj": {
        "blocked": {"property": "collides"},
        "objects": {"marker": {"class": "area"}},
    },
    "Typical_TopDown_example.ldtk": {"blocked": {"int_grid": "walls"}},
    "Entities.ldtk": {
        "blocked": "Collisions",
        "warps": {"class": "Teleporter", "properties": {"destination": "{object}"}},
    },
}


def is_level(path):
    if path.suffix == ".json":
        return b'"tilewidth"' in path.read_bytes()
    return path.suffix in TILE_MAPS | MESHES


def settings_for(path):
    if path.suffix not in MESHES:
        return CONVENTIONS.get(path.name, {"blocked": []})
    if ".nav" in path.suffixes or path.suffix in (".tres", ".tscn", ".res"):
        return {"navmesh": True}
    return {"cell_mm": 200}  # Four times the default, since only loading is checked.


def errors_of(path):
    level = {"kind": "level", "id": "it", "file": str(path), **settings_for(path)}
    with tempfile.TemporaryDirectory() as world:
        documents = [{"kind": "world", "id": "test:world"}, level]
        (Path(world) / "world.json").write_text(json.dumps(documents))
        if "cell_mm" in level:
            subprocess.run([BELFRY, "bake", world], capture_output=True, check=True)
        checked = subprocess.run(
            [BELFRY, "check", world, "--json"], capture_output=True
        )
    assert checked.returncode in (0, 2), f"{path}: {checked}"
    report = json.loads(checked.stdout)
    empty = [w for w in report.get("warnings", []) if "is walkable" in w["message"]]
    return report.get("errors", []) + empty


class Files(unittest.TestCase):
    def test_each_loads_or_is_refused_with_its_cause(self):
        paths = [p for p in sorted(LEVELS.rglob("*")) if p.is_file() and is_level(p)]
        self.assertTrue(paths, f"{LEVELS} has no maps")
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            results = list(pool.map(errors_of, paths))
        print()
        for path, errors in zip(paths, results):
            name = str(path.relative_to(LEVELS))
            causes = [cause for end, cause in REFUSALS.items() if name.endswith(end)]
            with self.subTest(name):
                self.assertEqual(len(errors), len(causes), errors)
                for error, cause in zip(errors, causes):
                    self.assertEqual(error["file"], str(path))
                    self.assertIn(cause, error["message"])
                    print(f"refused {name}: {error['message']}")
        print(f"{results.count([])} of {len(paths)} files load")
