import json
import re
import unittest

from transcript import ROOT, follow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def console(*lines):
    return "```console\n" + "\n".join(lines) + "\n```\n"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def fields_of(schema):
    if isinstance(schema, dict):
        fields = schema.get("properties", {})
        yield from fields
        # A selector has a field that is itself named "properties".
        others = [part for key, part in schema.items() if key != "properties"]
        schema = [*fields.values(), *others]
    if isinstance(schema, list):
        for part in schema:
            yield from fields_of(part)


class Pages(unittest.TestCase):
    def test_the_guide_works_from_top_to_bottom(self):
        guide = (ROOT / "docs/guide.md").read_text()
        # The town does not wait for its reader.
        slowly, breaks = re.subn(
            "^## A (day-night|dialogue) .*\n",
            console("$ belfry clock hour 13"),
            guide,
            flags=re.M,
        )
        self.assertEqual(breaks, 2)
        self.assertGreaterEqual(follow(slowly), 12)

    def test_a_page_that_is_wrong_is_found_out(self):
        self.assertEqual(follow(console("$ echo at 1.5", "at 2.0")), 1)
        for page in [
            console("$ echo at 1", "at 2"),
            console("$ false", "$ true"),
            console("$ printf '1.0\\n1.0'", "1.0", "2.0"),
            "```cpp\nint main() {}\n```\n",
            console("$ cd && echo wall >map")
            + "```diff\n--- map\n+++ map\n@@ -1 +1 @@\n-gate\n+door\n```\n",
        ]:
            with self.subTest(page), self.assertRaises(AssertionError):
                follow(page)

    def test_every_link_leads_somewhere(self):
        links = [
            (page, *link)
            for page in PAGES
            for link in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text())
        ]
        self.assertGreater(len(links), 300)
        for page, path, anchor in links:
            with self.subTest(page=page.name, path=path, anchor=anchor):
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                self.assertTrue(not anchor or anchor in anchors_of(target))

    def test_the_content_reference_names_every_field_of_the_schema(self):
        schema = json.loads((ROOT / "docs/content.schema.json").read_text())
        names = ("content.md", "levels.md", "meshes.md")
        page = "".join((ROOT / "docs" / name).read_text() for name in names)
        fields = set(fields_of(schema))
        self.assertGreater(len(fields), 50)
        # One rule covers the names in metres.
        fields = {re.sub("_m$", "_mm", field) for field in fields}
        self.assertEqual(
            {f for f in fields if not re.search(f'[`"]{f}[`"]', page)}, set()
        )
