#nullable enable

using System.Collections.Generic;

namespace Belfry
{
    /// <summary>The world's clock. Game time is in milliseconds since d1 00:00.</summary>
    public readonly struct Clock
    {
        Clock(long timeMs, double rate, bool paused, bool following, long generation) =>
            (TimeMs, Rate, Paused, Following, Generation) =
            (timeMs, rate, paused, following, generation);

        public long TimeMs { get; }

        /// <summary>Game seconds a real second, whenever it is not paused.</summary>
        public double Rate { get; }
        public bool Paused { get; }

        /// <summary>Whether the clock is following the game's own day-night cycle.</summary>
        public bool Following { get; }

        /// <summary>Grows with every jump.</summary>
        public long Generation { get; }

        /// <summary>The hour of the day, from 0 up to 24, as a day-night cycle wants it.</summary>
        public double Hour => Calendar.FloorMod(TimeMs, Calendar.DayMs) / 3_600_000.0;

        public static Clock FromJson(JsonValue json) => new Clock(
            json["timeMs"].Whole, json["rate"].Number, json["paused"].IsTrue,
            json["following"].IsTrue, json["generation"].Whole);

        internal Clock At(long timeMs) => new Clock(timeMs, Rate, Paused, Following, Generation);
    }

    /// <summary>A day's place in the calendar.</summary>
    public sealed class GameDate
    {
        internal GameDate(string season, int day, string weekday) =>
            (Season, Day, Weekday) = (season, day, weekday);

        public string Season { get; }

        /// <summary>Of the season, from 1.</summary>
        public int Day { get; }
        public string Weekday { get; }
    }

    /// <summary>
    /// The world's seasons and weekdays. It repeats in both directions from d1, the first day of
    /// the first season and the first weekday.
    /// </summary>
    public sealed class Calendar
    {
        internal const long DayMs = 86_400_000;

        Calendar(JsonValue json)
        {
            Seasons = json["seasons"].Texts();
            DaysPerSeason = (int)json["daysPerSeason"].Whole;
            Weekdays = json["weekdays"].Texts();
        }

        public IReadOnlyList<string> Seasons { get; }
        public int DaysPerSeason { get; }
        public IReadOnlyList<string> Weekdays { get; }

        public static Calendar FromJson(JsonValue json) => new Calendar(json);

        public GameDate DateOf(long timeMs)
        {
            long days = (timeMs - FloorMod(timeMs, DayMs)) / DayMs;
            int ofYear = (int)FloorMod(days, Seasons.Count * DaysPerSeason);
            return new GameDate(Seasons[ofYear / DaysPerSeason], ofYear % DaysPerSeason + 1,
                Weekdays[(int)FloorMod(days, Weekdays.Count)]);
        }

        // A modulo that is never negative.
        internal static long FloorMod(long count, long length) =>
            (count % length + length) % length;
    }
}
