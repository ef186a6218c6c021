#nullable enable

using System;
using System.Diagnostics;

namespace Belfry
{
    // Game time between a shard's readings. It bends toward each, and steps only when it must.
    // Real times are milliseconds, as RealNow gives them.
    sealed class SmoothClock
    {
        const double RunsOnFor = 2000;
        const double MostBehind = 1000;
        const double MostAhead = 4000;
        const double Jitter = 250;

        Clock? reading;
        double readAt;
        double advancedAt;
        double stopsAt = double.PositiveInfinity;
        double leadMs;

        public static double RealNow => Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency;

        // Takes a reading that came at `received`, and says whether the game's time has jumped.
        public bool Take(Clock clock, double received, bool reconnected, double now)
        {
            Clock? before = reading;
            long shown = At(now).TimeMs;
            (reading, readAt, advancedAt) = (clock, received, now);
            stopsAt = double.PositiveInfinity;

            double lead = shown - clock.TimeMs - RunSinceReading(clock, now);
            bool jumped = before != null && before.Value.Generation != clock.Generation;
            // A reading that was held up on its way also looks as if we were ahead, and is not
            // believed.
            bool farAhead = before != null && lead > MostAhead * clock.Rate
                && (reconnected || before.Value.Rate != clock.Rate);
            bool farBehind = -lead > MostBehind * clock.Rate;
            leadMs = before == null || jumped || clock.Paused || farAhead || farBehind ? 0 : lead;
            return jumped || (farAhead && reconnected);
        }

        public void Lose(double at) =>
            stopsAt = Math.Min(stopsAt, Math.Max(at + RunsOnFor, advancedAt));

        public Clock At(double now)
        {
            if (!(reading is Clock clock)) return default;
            now = Math.Min(now, stopsAt);
            double bend = Math.Abs(leadMs) > Jitter * clock.Rate ? 0.5 : 0.05;
            double most = Math.Max(now - advancedAt, 0) * clock.Rate * bend;
            leadMs -= Math.Clamp(leadMs, -most, most);
            advancedAt = now;
            return clock.At(clock.TimeMs + (long)Math.Round(RunSinceReading(clock, now) + leadMs));
        }

        double RunSinceReading(Clock clock, double now) =>
            clock.Paused ? 0 : (now - readAt) * clock.Rate;
    }
}
