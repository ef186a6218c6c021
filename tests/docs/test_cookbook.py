"""Runs each recipe of the cookbook, as the page has it."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from transcript import ROOT

BELFRY = ROOT / "build/belfry"
INTRODUCTION, *RECIPES = re.split(
    "^## ", (ROOT / "docs/cookbook.md").read_text(), flags=re.M
)


def blocks_of(text):
    return re.findall(r"^```\w+\n(.*?)^```", text, re.M | re.S)


def belfry(*words):
    return subprocess.run(
        [BELFRY, *words], capture_output=True, text=True, timeout=60, check=False
    )


class Cookbook(unittest.TestCase):
    def write(self, recipe):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (world,) = blocks_of(INTRODUCTION)
        content, scenario = blocks_of(recipe)
        self.assertRegex(scenario, "expect")
        (folder / "world.json").write_text(world)
        (folder / "recipe.json").write_text(content)
        (folder / "recipe.scenario").write_text(f"world .\n{scenario}")
        return folder

    def test_each_recipe_does_what_its_scenario_says(self):
        self.assertGreaterEqual(len(RECIPES), 14)
        for recipe in RECIPES:
            with self.subTest(recipe.splitlines()[0]):
                run = belfry("simulate", self.write(recipe) / "recipe.scenario")
                self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

    def test_a_recipe_gets_only_the_warnings_that_it_mentions(self):
        for recipe in RECIPES:
            with self.subTest(recipe.splitlines()[0]):
                # No recipe uses every marker of the village.
                run = belfry(
                    "check", self.write(recipe), "--json", "--ignore", "unused"
                )
                self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
                for warning in json.loads(run.stdout).get("warnings", []):
                    self.assertIn(f"`{warning['code']}`", recipe, warning["message"])
