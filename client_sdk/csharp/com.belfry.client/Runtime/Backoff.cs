#nullable enable

using System;

namespace Belfry
{
    // Exponential backoff with jitter, so that clients which failed together do not retry together.
    sealed class Backoff
    {
        readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        readonly int firstMs;
        readonly int longestMs;
        int nextMs;

        public Backoff(int firstMs, int longestMs) =>
            (this.firstMs, this.longestMs, nextMs) = (firstMs, longestMs, firstMs);

        public void Reset() => nextMs = firstMs;

        public int NextMs()
        {
            int most = nextMs;
            nextMs = Math.Min(2 * nextMs, longestMs);
            return random.Next(most / 2, most + 1);
        }
    }
}
