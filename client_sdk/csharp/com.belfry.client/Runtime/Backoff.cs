#nullable enable

using System;

namespace Belfry
{
    // Pauses that double. They are uneven, so that clients which failed together come back apart.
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
