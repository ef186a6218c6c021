using System.Collections.Generic;
using System.IO;

namespace Belfry.Tests
{
    // The vectors that every client must pass.
    static class VectorTests
    {
        static readonly JsonValue All = JsonValue.Parse(File.ReadAllText("client_sdk/vectors.json"));

        public static void WalksHold()
        {
            foreach (JsonValue walk in Vectors("walks"))
            {
                Npc npc = Npc.FromJson(walk);
                foreach (JsonValue sample in walk["samples"].Items)
                {
                    long time = sample["timeMs"].Whole;
                    Check.Equal(npc.PositionAt(time), Point.FromJson(sample), npc.Name);
                    Check.Equal(npc.FacingAt(time), sample["facingDeg"].Whole, npc.Name);
                }
            }
        }

        public static void TimesHold()
        {
            Calendar calendar = Calendar.FromJson(All["calendar"]);
            foreach (JsonValue time in Vectors("times"))
            {
                GameDate date = calendar.DateOf(time["timeMs"].Whole);
                Check.Equal(Clock.FromJson(time).Hour, time["hour"].Number, time);
                Check.Equal((date.Season, date.Day, date.Weekday),
                    (time["season"].Text, time["day"].Whole, time["weekday"].Text));
            }
        }

        public static void ClocksHold()
        {
            foreach (JsonValue script in Vectors("clocks"))
            {
                var shown = new SmoothClock();
                foreach (JsonValue step in script["steps"].Items)
                {
                    double at = step["atMs"].Number;
                    bool jumped = step["clock"].Exists
                        && shown.Take(Clock.FromJson(step["clock"]), at, step["reconnected"].IsTrue, at);
                    if (step["lost"].IsTrue) shown.Lose(at);
                    Check.Equal((shown.At(at).TimeMs, jumped),
                        (step["timeMs"].Whole, step["jumped"].IsTrue), script["name"]);
                }
            }
        }

        static IReadOnlyList<JsonValue> Vectors(string name)
        {
            Check.That(All[name].Items.Count > 0, $"there are {name}");
            return All[name].Items;
        }
    }
}
