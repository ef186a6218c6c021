using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Belfry.Tests
{
    static class LevelTests
    {
        // tests/support/walled_town.h has a plan of it.
        const string WalledTown = "tests/support/walled_town";

        static JsonValue Flags(params string[] names) => new JsonValue
        {
            ["flags"] = JsonValue.List(names.Select(name => new JsonValue { ["name"] = name, ["on"] = true })),
        };

        public static async Task TheGroundCoversAllButTheWalls()
        {
            using var shard = new LiveShard(WalledTown);
            Level level = (await shard.Admin.ListLevelsAsync()).Single();
            Ground ground = await shard.Admin.GetGroundAsync();
            Check.Equal((level.Id, level.Min, level.Max), ("town", new Point(0, -5000), new Point(9000, 0)));
            Check.Equal((ground.Version, ground.Vertices.Count), (level.Version, level.VertexCount));

            double SquareMetres(int triangle)
            {
                Point[] p = ground.Triangles.Skip(3 * triangle).Take(3).Select(v => ground.Vertices[v]).ToArray();
                return ((p[1].X - p[0].X) * (p[2].Y - p[0].Y) - (p[1].Y - p[0].Y) * (p[2].X - p[0].X)) / 2e6;
            }
            IEnumerable<int> all = Enumerable.Range(0, level.TriangleCount);
            Check.Equal(Math.Round(all.Sum(SquareMetres), 6), 42);
            Check.Equal(Math.Round(all.Where(i => ground.CostPercent[i] == 300).Sum(SquareMetres), 6), 1);
            Check.Equal(Math.Round(ground.Gated["south"].Sum(SquareMetres), 1), 1);
            Check.Refused(shard.Admin.GetGroundAsync("hall"), ErrorCode.NotFound, "UNKNOWN_LEVEL");
        }

        public static async Task AViewSaysWhenAWayClosesAndRoutesGoRoundIt()
        {
            using var shard = new LiveShard(WalledTown);
            using View view = shard.Admin.Watch(Area.Everything).Settled();
            await shard.Admin.CallAsync("DirectorService/SetFlags", Flags("curfew"));
            Check.Eventually("a way has closed", () => view.Poll().WaysChanged);
            IReadOnlyList<Way> ways = await shard.Admin.ListWaysAsync();
            Check.Equal(string.Join(", ", ways.Select(way => $"{way.Gate?.Id ?? way.Road.To} {way.Open}")),
                "north True, south False, hall True");

            Route route = await shard.Admin.FindRouteAsync(new Point(1500, -4500), "hall", "t:ann");
            Check.Equal((route.LengthMm, route.DurationMs, route.Closed.Single().Gate.Id), (9602, 96_020, "south"));
            Check.Equal((route.Waypoints[^1].Door, route.Waypoints[^1].Marker), (true, "hall"));
            Check.Equal((await shard.Admin.FindRouteAsync("west", "moon")).Found, false);
        }

        public static async Task AnNpcThatIsCutOffSaysFromWhere()
        {
            using var shard = new LiveShard(WalledTown);
            await shard.RunTo(LiveShard.At(13, 0));
            await shard.Admin.CallAsync("DirectorService/SetFlags", Flags("curfew", "siege"));
            await shard.RunTo(LiveShard.At(19, 0));
            Check.Equal((await shard.Admin.GetNpcAsync("t:ann")).CutOffFrom, "west");
        }
    }
}
