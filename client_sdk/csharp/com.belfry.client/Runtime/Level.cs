#nullable enable

using System.Collections.Generic;
using System.Linq;

namespace Belfry
{
    /// <summary>The walkable ground of one space.</summary>
    public sealed class Level
    {
        internal Level(JsonValue json, string version)
        {
            Id = json["id"].Text;
            Space = json["space"].Text;
            DataJson = json["dataJson"].Text;
            VertexCount = (int)json["vertexCount"].Whole;
            TriangleCount = (int)json["triangleCount"].Whole;
            Min = Point.FromJson(json["bounds"]["min"]);
            Max = Point.FromJson(json["bounds"]["max"]);
            Version = version;
        }

        public string Id { get; }
        public string Space { get; }
        public string DataJson { get; }
        public int VertexCount { get; }
        public int TriangleCount { get; }

        /// <summary>The corners of the box around its ground and its tile maps.</summary>
        public Point Min { get; }
        public Point Max { get; }

        /// <summary>While it is the same, so are all levels and their ground.</summary>
        public string Version { get; }
    }

    /// <summary>A navigation mesh. It already keeps the agent's radius from the walls.</summary>
    public sealed class Ground
    {
        internal Ground(string space, IReadOnlyList<JsonValue> pages)
        {
            int[] mm = Numbers(pages, "verticesMm");
            Vertices = Enumerable.Range(0, mm.Length / 3)
                .Select(i => new Point(mm[3 * i], mm[3 * i + 1], mm[3 * i + 2], space)).ToArray();
            Triangles = Numbers(pages, "triangles");
            CostPercent = Numbers(pages, "costPercent");
            Gated = pages.SelectMany(page => page["gated"].Items)
                .GroupBy(gated => gated["gateId"].Text)
                .ToDictionary(g => g.Key, g => (IReadOnlyList<int>)Numbers(g, "triangles"));
            Version = pages[0]["version"].Text;
        }

        public IReadOnlyList<Point> Vertices { get; }

        /// <summary>Three vertices for each triangle, anticlockwise from above.</summary>
        public IReadOnlyList<int> Triangles { get; }

        /// <summary>For each triangle, what its length counts for. 100 is usual.</summary>
        public IReadOnlyList<int> CostPercent { get; }

        /// <summary>By a gate's id, the triangles that are walkable only while it is open.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<int>> Gated { get; }

        /// <summary>As in <see cref="Level"/>.</summary>
        public string Version { get; }

        static int[] Numbers(IEnumerable<JsonValue> parts, string field) =>
            parts.SelectMany(part => part[field].Items).Select(item => (int)item.Whole).ToArray();
    }

    /// <summary>An area of a level that is walkable only while it is open.</summary>
    public sealed class Gate
    {
        internal Gate(JsonValue json)
        {
            Id = json["id"].Text;
            Space = json["space"].Text;
            Outline = json["outline"].ListOf(c => ((int)c["xMm"].Whole, (int)c["yMm"].Whole));
            JsonValue height = json["height"];
            if (height.Exists) Height = ((int)height["lowMm"].Whole, (int)height["highMm"].Whole);
            DataJson = json["dataJson"].Text;
        }

        /// <summary>The pieces of one gate have the same.</summary>
        public string Id { get; }
        public string Space { get; }
        public IReadOnlyList<(int X, int Y)> Outline { get; }

        /// <summary>From the low end up to, but not including, the high one. Null for any.</summary>
        public (int Low, int High)? Height { get; }
        public string DataJson { get; }
    }

    /// <summary>A way that can close: a gate, or a road or a door with a <c>when</c>.</summary>
    public sealed class Way
    {
        internal Way(JsonValue json)
        {
            Gate = json["gate"].Exists ? new Gate(json["gate"]) : null;
            Road = json["road"].Exists ? new Road(json["road"]) : null;
            Open = json["open"].IsTrue;
        }

        public Gate? Gate { get; }
        public Road? Road { get; }
        public bool Open { get; }
    }
}
