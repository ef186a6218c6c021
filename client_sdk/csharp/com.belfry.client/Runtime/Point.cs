#nullable enable

using System;

namespace Belfry
{
    /// <summary>A position in millimetres, z up.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        readonly string? space;

        public Point(int x, int y, int z = 0, string space = "") =>
            (X, Y, Z, this.space) = (x, y, z, space);

        public int X { get; }
        public int Y { get; }
        public int Z { get; }

        /// <summary>A separate map, such as an interior. Empty for the unnamed one.</summary>
        public string Space => space ?? "";

        /// <summary>Rounds an engine's position to whole millimetres.</summary>
        public static Point FromMetres(double x, double y, double z = 0, string space = "") =>
            new Point(Millimetres(x, nameof(x)), Millimetres(y, nameof(y)),
                Millimetres(z, nameof(z)), space);

        public static Point FromJson(JsonValue json) => new Point(
            (int)json["xMm"].Whole, (int)json["yMm"].Whole, (int)json["zMm"].Whole,
            json["space"].Text);

        public JsonValue ToJson() =>
            new JsonValue { ["xMm"] = X, ["yMm"] = Y, ["zMm"] = Z, ["space"] = Space };

        public static bool operator ==(Point a, Point b) => a.Equals(b);
        public static bool operator !=(Point a, Point b) => !a.Equals(b);

        public bool Equals(Point other) =>
            X == other.X && Y == other.Y && Z == other.Z && Space == other.Space;

        public override bool Equals(object? obj) => obj is Point other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, Space);

        public override string ToString() =>
            FormattableString.Invariant($"({X}, {Y}, {Z})") + (Space == "" ? "" : " in " + Space);

        static int Millimetres(double metres, string name) =>
            Math.Abs(metres) <= 500_000
                ? (int)Math.Round(metres * 1000)
                : throw new ArgumentOutOfRangeException(name, metres, "must be within 500 km");
    }
}
