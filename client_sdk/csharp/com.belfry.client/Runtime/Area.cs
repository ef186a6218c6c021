#nullable enable

using System;
using System.Linq;

namespace Belfry
{
    /// <summary>
    /// Selects the NPCs to watch. Circles and boxes have no height limit. An NPC enters the view at
    /// the edge, and leaves it 2 m beyond.
    /// </summary>
    public readonly struct Area : IEquatable<Area>
    {
        readonly Shape shape;
        readonly Point first;  // A circle's centre, or a box's least corner.
        readonly Point second;
        readonly int radiusMm;
        readonly string[]? ids;

        Area(Shape shape, Point first = default, Point second = default, int radiusMm = 0,
            string[]? ids = null) =>
            (this.shape, this.first, this.second, this.radiusMm, this.ids) =
            (shape, first, second, radiusMm, ids);

        enum Shape { None, Everything, Circle, Box, Npcs }

        /// <summary>Not for a player's token.</summary>
        public static Area Everything => new Area(Shape.Everything);

        public static Area Circle(Point center, int radiusMm) =>
            new Area(Shape.Circle, center, radiusMm: radiusMm);

        public static Area Box(Point min, Point max) => new Area(Shape.Box, min, max);

        /// <summary>An id that the shard does not have is ignored.</summary>
        public static Area Npcs(params string[] ids) => new Area(Shape.Npcs, ids: ids.ToArray());

        public JsonValue ToJson() => shape switch
        {
            Shape.Everything => new JsonValue { ["everything"] = new JsonValue() },
            Shape.Circle => new JsonValue
            {
                ["circle"] = new JsonValue { ["center"] = first.ToJson(), ["radiusMm"] = radiusMm },
            },
            Shape.Box => new JsonValue
            {
                ["box"] = new JsonValue { ["min"] = first.ToJson(), ["max"] = second.ToJson() },
            },
            Shape.Npcs => new JsonValue { ["npcs"] = new JsonValue { ["ids"] = ids!.ToJson() } },
            _ => new JsonValue(),
        };

        public static bool operator ==(Area a, Area b) => a.Equals(b);
        public static bool operator !=(Area a, Area b) => !a.Equals(b);

        public bool Equals(Area other) =>
            shape == other.shape && first == other.first && second == other.second
            && radiusMm == other.radiusMm && ids.AsSpan().SequenceEqual(other.ids);

        public override bool Equals(object? obj) => obj is Area other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(shape, first, second, radiusMm);
    }
}
