"""The Python example, on stubs from the proto, against a shard with TLS and tokens."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from itertools import takewhile

from transcript import ROOT

BELFRY = ROOT / "build/belfry"
PIPES = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


class Narrator(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("BELFRY_")}
        self.env["BELFRY_KEYS"] = "keys"
        flags = "--listen 0 --paused --make-secrets --tls-cert c.pem --tls-key k.pem"
        self.shard = self.start(BELFRY, "demo", *flags.split())
        address = next(
            found[1]
            for line in self.shard.stderr
            if (found := re.search(r" serving .* on (\S+)$", line))
        )
        self.env.update(BELFRY_SERVER=address, BELFRY_CA="c.pem")
        self.token = self.belfry("token", "player", "ann")

    def start(self, *command, **env):
        env = {**self.env, **env}
        process = subprocess.Popen(command, cwd=self.folder, env=env, **PIPES)
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def belfry(self, *words):
        command = self.start(BELFRY, *words)
        out, err = command.communicate(timeout=60)
        self.assertEqual(command.returncode, 0, err)
        return out

    def narrator(self, *words):
        script = ROOT / "client_sdk/python/narrator.py"
        command = [sys.executable, script, "--ca", "c.pem", *words]
        return self.start(*command, BELFRY_TOKEN=self.token)

    def test_it_prints_the_scene_and_then_each_change(self):
        self.belfry("clock", "set", "09:00")
        narrator = self.narrator("bakery", "--player", "ann", "--scenes", "2")
        first = "".join(takewhile(str.strip, narrator.stdout))
        self.belfry("interact", "bellwick:marta", "ann", "bellwick:threaten")
        second, err = narrator.communicate(timeout=60)
        self.assertEqual((narrator.returncode, err), (0, ""))
        self.assertIn("Marta", first)
        self.assertNotIn("threaten", first)
        self.assertIn("threaten", second)

    def test_it_says_what_went_wrong(self):
        for words, cause in [
            (["bakry"], 'has no marker "bakry"'),
            (["bakery", "--player", "bo"], "PERMISSION_DENIED"),
            (["bakery", "--ca", "none.pem"], "none.pem"),
            (["bakery", "--scenes", "-1"], "1 or more"),
        ]:
            with self.subTest(words):
                narrator = self.narrator(*words)
                self.assertIn(cause, narrator.communicate(timeout=60)[1])
                self.assertEqual(narrator.returncode, 1)
