#nullable enable

using System;
using System.Diagnostics;

namespace Belfry
{
    // Clock smoothing: extrapolates game time between a shard's readings, and slews toward each new
    // one. It steps only on a jump, a pause or a large error. Real times are milliseconds, as
    // RealNow gives them.
    sealed class SmoothClock
    {
        const double MaxExtrapolation = 2000;
        const double MaxBehind = 1000;
        const double MaxAhead = 4000;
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
            // A delayed reading also makes us look ahead, so snap back only on a reconnect or a
            // change of rate.
            bool farAhead = before != null && lead > MaxAhead * clock.Rate
                && (reconnected || before.Value.Rate != clock.Rate);
            bool farBehind = -lead > MaxBehind * clock.Rate;
            leadMs = before == null || jumped || clock.Paused || farAhead || farBehind ? 0 : lead;
            return jumped || (farAhead && reconnected);
        }

        public void Lose(double at) =>
            stopsAt = Math.Min(stopsAt, Math.Max(at + MaxExtrapolation, advancedAt));

        public Clock At(double now)
        {
            if (!(reading is Clock clock)) return default;
            now = Math.Min(now, stopsAt);
            double slewRate = Math.Abs(leadMs) > Jitter * clock.Rate ? 0.5 : 0.05;
            double most = Math.Max(now - advancedAt, 0) * clock.Rate * slewRate;
            leadMs -= Math.Clamp(leadMs, -most, most);
            advancedAt = now;
            return clock.At(clock.TimeMs + (long)Math.Round(RunSinceReading(clock, now) + leadMs));
        }

        double RunSinceReading(Clock clock, double now) =>
            clock.Paused ? 0 : (now - readAt) * clock.Rate;
    }
}
