#nullable enable

using System.Collections.Generic;

namespace Belfry
{
    // Decodes the messages of one compact stream: see CompactChanges in watch.proto.
    sealed class Expander
    {
        readonly List<JsonValue> markers = new List<JsonValue>();
        readonly List<JsonValue> profiles = new List<JsonValue>();
        readonly List<JsonValue> activities = new List<JsonValue>();
        long x, y, z, startMs;

        // The items as a plain stream has them, those that have entered first.
        public List<JsonValue> Expand(JsonValue compact)
        {
            Extend(markers, "markers", compact);
            Extend(profiles, "profiles", compact);
            Extend(activities, "activities", compact);
            var items = new List<JsonValue>();
            foreach (JsonValue item in compact["entered"].Items) items.Add(ExpandItem(item));
            foreach (JsonValue item in compact["changed"].Items) items.Add(ExpandItem(item));
            return items;
        }

        static void Extend(List<JsonValue> table, string name, JsonValue compact)
        {
            if (compact["clearsTables"].IsTrue) table.Clear();
            table.AddRange(compact[name].Items);
        }

        static JsonValue Entry(List<JsonValue> table, JsonValue number) =>
            number.Whole >= 1 && number.Whole <= table.Count
                ? table[(int)number.Whole - 1]
                : JsonValue.Null;

        static JsonValue CopyOf(JsonValue original)
        {
            var copy = new JsonValue();
            foreach ((string name, JsonValue field) in original.Fields) copy[name] = field;
            return copy;
        }

        JsonValue ExpandItem(JsonValue item)
        {
            var plain = new JsonValue { ["handle"] = item["handle"], ["activity"] = Activity(item) };
            if (!item["profile"].Exists) return plain;
            JsonValue npc = plain["npc"] = CopyOf(Entry(profiles, item["profile"]));
            if (item["member"].Exists) npc["id"] = npc["id"].Text + "_" + item["member"];
            if (!npc["name"].Exists) npc["name"] = npc["id"];
            npc["activity"] = plain["activity"];
            return plain;
        }

        JsonValue Activity(JsonValue item)
        {
            JsonValue activity = CopyOf(Entry(activities, item["activity"]));
            activity["place"] = Entry(markers, item["place"]);
            activity["to"] = Entry(markers, item["to"]);
            activity["facingDeg"] = item["facingDeg"];
            activity["position"] = new JsonValue
            {
                ["xMm"] = x += item["xStepMm"].Whole,
                ["yMm"] = y += item["yStepMm"].Whole,
                ["zMm"] = z += item["zStepMm"].Whole,
                ["space"] = activity["position"]["space"],
            };
            if (!item["legs"].Exists) return activity;
            JsonValue walk = activity["walk"] = item["legs"];
            walk["startMs"] = startMs += item["startStepMs"].Whole;
            walk["start"] = activity["position"];
            return activity;
        }
    }
}
