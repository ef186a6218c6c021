#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;

namespace Belfry
{
    /// <summary>
    /// How a view differs from what it was before a poll. Each list is in order of id. What
    /// happened between two polls is merged, so an NPC is in at most one of them.
    /// </summary>
    public sealed class Changes
    {
        internal static readonly Changes None =
            new Changes(Array.Empty<Npc>(), Array.Empty<(Npc, Npc)>(), Array.Empty<Npc>());

        internal Changes(
            IReadOnlyList<Npc> entered, IReadOnlyList<(Npc, Npc)> changed,
            IReadOnlyList<Npc> left) => (Entered, Changed, Left) = (entered, changed, left);

        public IReadOnlyList<Npc> Entered { get; }
        public IReadOnlyList<(Npc Before, Npc After)> Changed { get; }
        public IReadOnlyList<Npc> Left { get; }

        /// <summary>The clock has jumped: snap to the new positions, do not blend.</summary>
        public bool Jumped { get; internal set; }

        /// <summary>The map may have changed, perhaps while the shard was out of reach.</summary>
        public bool MapChanged { get; internal set; }

        /// <summary>The same for the ways that can close: one may have opened or closed.</summary>
        public bool WaysChanged { get; internal set; }

        /// <summary>
        /// The public flags that have gone on or off, in order of name. The first has all that are
        /// on.
        /// </summary>
        public IReadOnlyList<(string Name, bool On)> Flags { get; internal set; } =
            Array.Empty<(string, bool)>();
    }

    /// <summary>
    /// A local copy of the NPCs in an area, the public flags and the clock. It changes only in
    /// <see cref="Poll"/>, so it holds still for a whole frame. When it loses the shard it keeps
    /// what it has and reconnects, and then reports only what is really different. Use it from one
    /// thread at a time; nothing here blocks.
    /// </summary>
    public sealed class View : IDisposable
    {
        readonly ViewFeed feed;
        readonly Dictionary<string, Npc> npcs = new Dictionary<string, Npc>();
        readonly SmoothClock clock = new SmoothClock();
        string[] publicFlags = Array.Empty<string>();
        StreamStatus status;

        internal View(Connection connection, Area area)
        {
            feed = new ViewFeed(connection, area);
            feed.Start();
        }

        /// <summary>In no order. A <c>foreach</c> over them allocates nothing.</summary>
        public Dictionary<string, Npc>.ValueCollection Npcs => npcs.Values;

        /// <summary>The public flags that are on, in order of name.</summary>
        public IReadOnlyList<string> PublicFlags => publicFlags;

        /// <summary>
        /// The clock of this frame. It follows the shard's smoothly, and stops two real seconds
        /// after the shard is lost. It is at zero until the view is first live.
        /// </summary>
        public Clock Clock { get; private set; }

        /// <summary>The game time to draw.</summary>
        public long NowMs => Clock.TimeMs;

        /// <summary>Whether the view is connected and has a complete snapshot.</summary>
        public bool Live => status.Live;

        /// <summary>Whether its NPCs are still those of an area before the last move.</summary>
        public bool Moving => status.Moves < feed.MovesAsked;

        /// <summary>Why it is not live, or why the last move was refused.</summary>
        public ShardException? Error => status.Error;

        public Npc? Find(string id) => npcs.TryGetValue(id, out Npc? npc) ? npc : null;

        public bool IsOn(string publicFlag) => Array.IndexOf(publicFlags, publicFlag) >= 0;

        /// <summary>Watches another area. The latest is sent, up to ten a second.</summary>
        public void Move(Area area) => feed.Move(area);

        /// <summary>
        /// Applies pending updates, and advances the clock. Call it once a frame.
        /// </summary>
        public Changes Poll()
        {
            Inbox? inbox;
            (inbox, status) = feed.TakeInbox();
            double now = SmoothClock.RealNow;
            Changes changes = inbox == null ? Changes.None : Apply(inbox, now);
            Clock = clock.At(now);
            return changes;
        }

        public void Dispose() => feed.Dispose();

        Changes Apply(Inbox inbox, double now)
        {
            var (entered, left) = (new List<Npc>(), new List<Npc>());
            var changed = new List<(Npc, Npc)>();
            var changes = new Changes(entered, changed, left)
            {
                MapChanged = inbox.MapChanged,
                WaysChanged = inbox.WaysChanged,
            };
            if (inbox.Reading is var (reading, received, reconnected))
                changes.Jumped = clock.Take(reading, received, reconnected, now);
            if (inbox.LostAt is double lostAt) clock.Lose(lostAt);
            if (inbox.PublicFlags != null) changes.Flags = ApplyFlags(inbox.PublicFlags.ToArray());

            foreach ((string id, Npc? after) in inbox.Npcs)
            {
                npcs.Remove(id, out Npc? before);
                if (after == null)
                {
                    if (before != null) left.Add(before);
                    continue;
                }
                npcs[id] = after;
                if (before == null) entered.Add(after);
                else if (!before.LooksSame(after)) changed.Add((before, after));
            }
            return changes;
        }

        (string, bool)[] ApplyFlags(string[] on)
        {
            var toggled = on.Except(publicFlags).Select(name => (Name: name, On: true))
                .Concat(publicFlags.Except(on).Select(name => (Name: name, On: false)))
                .OrderBy(flag => flag.Name, StringComparer.Ordinal)
                .ToArray();
            publicFlags = on;
            return toggled;
        }
    }
}
