"""Runs villagers in the towns of three games, from level documents alone."""

import concurrent.futures
import contextlib
import http.client
import json
import random
import re
import shutil
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from setting import BELFRY, LEVELS
from walk_check import WalkChecker, place_of

TOWNS = Path(__file__).parent / "towns"
# How many of its maps the villagers of each game walk in.
LEAST_MAPS = {"tuxemon": 9, "manaworld": 3, "ridgeside": 12}
HOUR_MS = 3_600_000
# Every entry starts at one of these hours, so a moment earlier every walk is under way.
ENTRY_HOURS = (8, 14, 20)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


@contextlib.contextmanager
def serving(world):
    """Gives a function that makes a call."""
    address = free_address()
    log = world.parent / "log"
    flags = ["--db", world.parent / "db", "--listen", "127.0.0.1:0", "--http", address]
    with log.open("w") as out:
        shard = subprocess.Popen(
            [BELFRY, "serve", world, "--paused", *flags], stderr=out
        )
    connection = http.client.HTTPConnection(address, timeout=60)

    def call(method, **request):
        headers = {"Content-Type": "application/json"}
        connection.request("POST", f"/belfry.v1.{method}", json.dumps(request), headers)
        response = connection.getresponse()
        body = json.load(response)
        assert response.status == 200, body
        return body

    try:
        while True:
            assert shard.poll() is None, log.read_text()
            with contextlib.suppress(ConnectionError):
                call("WorldService/GetClock")
                break
            connection.close()
            time.sleep(0.02)
        yield call
    finally:
        connection.close()
        shard.terminate()
        shard.wait()


def follow(call, checker, days):
    """Checks every walk, and returns how many there were."""
    weather = random.Random(1)
    walks = 0
    ends = {}
    for day in range(days):
        for hour in ENTRY_HOURS:
            moment = (day * 24 + hour) * HOUR_MS - 1
            call("DirectorService/SetClock", timeMs=moment, step="STEP_RUN")
            for npc in call("AdminService/ListNpcs")["npcs"]:
                who, walk = npc["id"], npc["activity"].get("walk")
                start = place_of(walk["start"] if walk else npc["activity"]["position"])
                # So no walk can have gone unseen.
                assert (
                    ends.get(who, start) == start
                ), f"{who} moved unseen on day {day + 1}"
                checker.check_leg(who, start, start)
                ends[who] = checker.check_walk(who, walk) if walk else start
                walks += bool(walk)
        call(
            "DirectorService/SetFlags",
            flags=[{"name": "rain", "on": weather.random() < 0.3}],
        )
    return walks


class Towns(unittest.TestCase):
    def run_town(self, game, days, edit=lambda level: level):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        world = scratch / "world"
        shutil.copytree(TOWNS / game, world)
        (scratch / "game").symlink_to(LEVELS / game)
        level = json.loads(
            re.sub(r"(?m)^ *//.*", "", (world / "level.json").read_text())
        )
        (world / "level.json").write_text(json.dumps(edit(dict(level))))
        checker = WalkChecker(game, LEVELS / game, level)
        with serving(world) as call:
            return checker, follow(call, checker, days)

    def test_a_year_in_each_town_touches_no_wall(self):
        with concurrent.futures.ThreadPoolExecutor() as pool:
            years = {game: pool.submit(self.run_town, game, 365) for game in LEAST_MAPS}
        print()
        for game, year in years.items():
            with self.subTest(game):
                checker, walks = year.result()
                self.assertEqual(checker.faults[:5], [])
                self.assertGreater(walks, 12_000)
                self.assertGreaterEqual(len(checker.spaces), LEAST_MAPS[game])
                print(f"{game}: {walks} walks in {len(checker.spaces)} maps")

    def test_the_check_finds_out_a_level_that_leaves_out_its_walls(self):
        for game in LEAST_MAPS:
            with self.subTest(game):
                checker, _ = self.run_town(
                    game, 1, lambda level: level | {"blocked": [], "blocked_layers": []}
                )
                self.assertRegex("\n".join(checker.faults), "touches the wall")

    def test_the_check_finds_out_a_door_that_the_game_does_not_have(self):
        door = {"tile": [52, 40], "to_map": "009-2", "to_tile": [114, 75]}
        checker, _ = self.run_town(
            "manaworld", 1, lambda level: level | {"doors": [door]}
        )
        self.assertRegex("\n".join(checker.faults), "where the game has no warp")
