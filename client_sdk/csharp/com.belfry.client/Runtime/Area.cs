#nullable enable

namespace Belfry
{
    /// <summary>
    /// Some of the world's NPCs. Circles and boxes reach to any height. An NPC enters the view of
    /// one at its edge, and leaves 2 m beyond it.
    /// </summary>
    public sealed class Area
    {
        readonly string shape;
        readonly JsonValue extent;

        Area(string shape, JsonValue extent) => (this.shape, this.extent) = (shape, extent);

        /// <summary>Not for a player's token.</summary>
        public static Area Everything => new Area("everything", new JsonValue());

        public static Area Circle(Point center, int radiusMm) => new Area(
            "circle", new JsonValue { ["center"] = center.ToJson(), ["radiusMm"] = radiusMm });

        public static Area Box(Point min, Point max) =>
            new Area("box", new JsonValue { ["min"] = min.ToJson(), ["max"] = max.ToJson() });

        /// <summary>One that the shard does not have is simply not in view.</summary>
        public static Area Npcs(params string[] ids) =>
            new Area("npcs", new JsonValue { ["ids"] = ids.ToJson() });

        public JsonValue ToJson() => new JsonValue { [shape] = extent };
    }
}
