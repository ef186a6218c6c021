#nullable enable

using System.Collections.Generic;

namespace Belfry
{
    /// <summary>Where a route begins or ends. A marker's id and a point convert to it.</summary>
    public sealed class RouteEnd
    {
        RouteEnd(JsonValue json) => Json = json;

        internal JsonValue Json { get; }

        public static implicit operator RouteEnd(string marker) =>
            new RouteEnd(new JsonValue { ["marker"] = marker });

        public static implicit operator RouteEnd(Point point) =>
            new RouteEnd(new JsonValue { ["point"] = point.ToJson() });
    }

    /// <summary>A point of a route.</summary>
    public sealed class RoutePoint
    {
        internal RoutePoint(JsonValue json)
        {
            Position = Point.FromJson(json["position"]);
            Door = json["door"].IsTrue;
            Marker = json["marker"].Text;
        }

        public Point Position { get; }

        /// <summary>It is reached through a door, in no time.</summary>
        public bool Door { get; }

        /// <summary>At an end, or where a road or a door passes one. May be empty.</summary>
        public string Marker { get; }
    }

    /// <summary>The route that an NPC would take.</summary>
    public sealed class Route
    {
        internal Route(JsonValue json)
        {
            Waypoints = json["waypoints"].ListOf(waypoint => new RoutePoint(waypoint));
            LengthMm = json["lengthMm"].Whole;
            DurationMs = json["durationMs"].WholeOrNull();
            Closed = json["closed"].ListOf(way => new Way(way));
        }

        public bool Found => Waypoints.Count > 0;

        /// <summary>Both ends included. Empty if there is no open way.</summary>
        public IReadOnlyList<RoutePoint> Waypoints { get; }
        public long LengthMm { get; }

        /// <summary>Game time at normal pace, if the request named an NPC.</summary>
        public long? DurationMs { get; }

        /// <summary>The closed ways that cause a detour, or block the way.</summary>
        public IReadOnlyList<Way> Closed { get; }
    }
}
