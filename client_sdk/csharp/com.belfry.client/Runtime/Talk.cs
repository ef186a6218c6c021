#nullable enable

using System;
using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    public enum TalkEnd
    {
        /// <summary>A reason that is newer than this client.</summary>
        Unknown,

        /// <summary>The game ended the talk, or disposed of it or of the client.</summary>
        Released,

        /// <summary>The shard was unreachable until the lease ran out.</summary>
        Expired,

        /// <summary>The NPC's <c>max_talk_seconds</c> are up.</summary>
        TooLong,

        /// <summary>The NPC stopped serving.</summary>
        ClosingTime,

        /// <summary>By the game's server or an admin.</summary>
        Broken,

        /// <summary>The same player began another talk with the NPC.</summary>
        Replaced,
        ShardRestarted,
        Raid,

        /// <summary>The game took control of it.</summary>
        NpcTaken,
        NpcRemoved,
    }

    /// <summary>
    /// Keeps an NPC standing for a player. It renews its lease in the background, whether or not
    /// the game draws frames, until it is ended or disposed of. Thread-safe.
    /// </summary>
    public sealed class Talk : IDisposable
    {
        // Far more often than a lease needs, since a renewal is also how we learn of an end.
        const long LongestRenewalGapMs = 1000;

        readonly TaskCompletionSource<bool> release =
            new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);

        internal Talk(Connection connection, JsonValue talk, CancellationToken cancel)
        {
            NpcId = talk["npcId"].Text;
            NpcPosition = Point.FromJson(talk["npcPosition"]);
            SetOffMs = talk["setOffMs"].WholeOrNull();
            if (talk["limitLeftMs"].WholeOrNull() is long ms) Limit = TimeSpan.FromMilliseconds(ms);
            Ended = KeepAsync(connection, talk, cancel);
        }

        public string NpcId { get; }

        /// <summary>Where it stopped.</summary>
        public Point NpcPosition { get; }

        /// <summary>When it should be on its way. Null if it never is.</summary>
        public long? SetOffMs { get; }

        /// <summary>The most real time that it may last. Null if the NPC is serving.</summary>
        public TimeSpan? Limit { get; }

        /// <summary>Completes within about a second of the talk's end. It never fails.</summary>
        public Task<TalkEnd> Ended { get; }

        public bool Active => !Ended.IsCompleted && !release.Task.IsCompleted;

        /// <summary>Lets the NPC go. If the shard cannot be told, the lease runs out.</summary>
        public Task<TalkEnd> EndAsync()
        {
            Dispose();
            return Ended;
        }

        /// <summary>Ends it without waiting.</summary>
        public void Dispose() => release.TrySetResult(true);

        async Task<TalkEnd> KeepAsync(
            Connection connection, JsonValue talk, CancellationToken cancel)
        {
            var request = new JsonValue { ["token"] = talk["token"] };
            using CancellationTokenRegistration onClose = connection.Closing.Register(Dispose);
            using CancellationTokenRegistration onCancel = cancel.Register(Dispose);
            double heardAt = SmoothClock.RealNow;
            while (!talk["end"].Exists)
            {
                long leftMs = talk["leaseLeftMs"].Whole;
                Task gap = Task.Delay((int)Math.Min(leftMs / 3, LongestRenewalGapMs), cancel);
                await Task.WhenAny(release.Task, gap).ConfigureAwait(false);
                bool ending = release.Task.IsCompleted;
                string method = "WorldService/" + (ending ? "EndTalk" : "RenewTalk");
                var timeout = TimeSpan.FromMilliseconds(Math.Max(leftMs, LongestRenewalGapMs));
                try
                {
                    talk = (await connection.CallAsync(method, request, timeout, timeout, default)
                        .ConfigureAwait(false))["talk"];
                    heardAt = SmoothClock.RealNow;
                }
                catch (ShardException error)
                {
                    // A token refresh may still succeed before the lease runs out.
                    bool mayRecover = error.Code == ErrorCode.Unauthenticated
                        && SmoothClock.RealNow < heardAt + leftMs;
                    if (ending || !mayRecover) return TalkEnd.Expired;
                }
            }
            return talk["end"].Named<TalkEnd>("TALK_END_");
        }
    }
}
