#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;

namespace Belfry
{
    /// <summary>Where a walker is at a game time.</summary>
    public readonly struct Waypoint
    {
        public Waypoint(Point position, long timeMs) => (Position, TimeMs) = (position, timeMs);

        public Point Position { get; }
        public long TimeMs { get; }
    }

    // Decodes and interpolates walks, with exactly the arithmetic that Walk in npc.proto
    // prescribes.
    static class Walks
    {
        public static Waypoint[] Read(JsonValue walk)
        {
            if (!walk.Exists) return Array.Empty<Waypoint>();
            var spaces =
                walk["doors"].Items.ToDictionary(d => d["leg"].Whole, d => d["space"].Text);
            IReadOnlyList<JsonValue> durations = walk["durationMs"].Items;
            var waypoints = new Waypoint[durations.Count + 1];
            waypoints[0] = new Waypoint(Point.FromJson(walk["start"]), walk["startMs"].Whole);
            for (int leg = 0; leg < durations.Count; leg++)
            {
                int Along(string axis) =>
                    (int)(walk[axis].Items.ElementAtOrDefault(leg)?.Whole ?? 0);
                Point from = waypoints[leg].Position;
                var to = new Point(
                    from.X + Along("dxMm"), from.Y + Along("dyMm"), from.Z + Along("dzMm"),
                    spaces.TryGetValue(leg, out string? space) ? space : from.Space);
                waypoints[leg + 1] = new Waypoint(to, waypoints[leg].TimeMs + durations[leg].Whole);
            }
            return waypoints;
        }

        public static Point PositionAt(Waypoint[] walk, long timeMs)
        {
            int next = FirstAfter(walk, timeMs);
            if (next == 0) return walk[0].Position;
            if (next == walk.Length) return walk[^1].Position;
            (Point a, Point b) = (walk[next - 1].Position, walk[next].Position);
            double elapsed = timeMs - walk[next - 1].TimeMs;
            double duration = walk[next].TimeMs - walk[next - 1].TimeMs;
            int Between(int from, int to) => from + (int)((to - from) * elapsed / duration);
            return new Point(Between(a.X, b.X), Between(a.Y, b.Y), Between(a.Z, b.Z), a.Space);
        }

        // The heading of the latest leg so far that is neither a door nor vertical, if any.
        public static int? HeadingAt(Waypoint[] walk, long timeMs)
        {
            int legEnd = Math.Min(Math.Max(FirstAfter(walk, timeMs), 1), walk.Length - 1);
            for (; legEnd > 0; legEnd--)
            {
                (Waypoint from, Waypoint to) = (walk[legEnd - 1], walk[legEnd]);
                (int x, int y) = (to.Position.X - from.Position.X, to.Position.Y - from.Position.Y);
                if (from.TimeMs == to.TimeMs || (x == 0 && y == 0)) continue;
                return ((int)Math.Round(Math.Atan2(y, x) * 180 / Math.PI) + 360) % 360;
            }
            return null;
        }

        static int FirstAfter(Waypoint[] walk, long timeMs)
        {
            int low = 0;
            for (int high = walk.Length; low < high;)
            {
                int middle = (low + high) / 2;
                if (walk[middle].TimeMs > timeMs) high = middle;
                else low = middle + 1;
            }
            return low;
        }
    }
}
