#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;

namespace Belfry
{
    // The updates for a view since its last poll. An NPC that has left is null.
    sealed class Inbox
    {
        public SortedDictionary<string, Npc?> Npcs { get; } =
            new SortedDictionary<string, Npc?>(StringComparer.Ordinal);

        public (Clock Clock, double Received, bool Reconnected)? Reading { get; set; }
        public double? LostAt { get; set; }
        public bool MapChanged { get; set; }
        public bool WaysChanged { get; set; }
        public IReadOnlyList<string>? PublicFlags { get; set; }  // All that are on, if told.
    }

    // The subscription to Watch. A snapshot or a jump may span several messages, and is buffered
    // until it is complete.
    sealed class ViewFeed : Feed<Area>
    {
        const int MostHeldNpcs = 10_000;

        readonly bool compact;
        readonly HashSet<string> delivered = new HashSet<string>();
        Inbox? inbox;
        bool mapChanged;
        string? mapVersion;  // Null until the first stream begins.
        bool waysChanged;
        string? waysVersion;  // The same.

        // Of the open stream.
        readonly Dictionary<long, Npc> handles = new Dictionary<long, Npc>();
        readonly Dictionary<string, Npc?> buffered = new Dictionary<string, Npc?>();
        (Clock Clock, double Received)? bufferedReading;
        IReadOnlyList<string>? bufferedFlags;
        Expander expander = new Expander();
        long sequence;
        bool complete;

        public ViewFeed(Connection connection, Area area)
            : base(connection, "Watch", "MoveWatch", "area", area) =>
            compact = connection.CompactViews;

        public (Inbox? Inbox, StreamStatus Status) TakeInbox()
        {
            lock (SyncRoot)
            {
                Inbox? taken = inbox;
                inbox = null;
                return (taken, Status);
            }
        }

        protected override JsonValue ToJson(Area place) => place.ToJson();

        protected override JsonValue Open(JsonValue target)
        {
            (bufferedReading, sequence, complete) = (null, 0, false);
            bufferedFlags = Array.Empty<string>();  // The first message has them only if any is on.
            expander = new Expander();
            handles.Clear();
            buffered.Clear();
            // Gone, unless the snapshot has it.
            foreach (string id in delivered) buffered[id] = null;
            bool hasEdge = target["circle"].Exists || target["box"].Exists;
            JsonValue ids = delivered.Take(hasEdge ? MostHeldNpcs : 0).ToJson();
            var request = new JsonValue { ["area"] = target, ["heldNpcIds"] = ids };
            if (compact) request["compact"] = true;
            return request;
        }

        protected override long? Take(JsonValue message, bool wasLive)
        {
            if (message["clock"].Exists)
                bufferedReading = (Clock.FromJson(message["clock"]), SmoothClock.RealNow);
            if (message["publicFlags"].Exists) bufferedFlags = message["publicFlags"]["on"].Texts();
            foreach (JsonValue handle in message["left"].Items)
            {
                if (handles.Remove(handle.Whole, out Npc? gone)) buffered[gone.Id] = null;
            }
            IEnumerable<JsonValue> items = message["compact"].Exists
                ? expander.Expand(message["compact"])
                : message["entered"].Items.Concat(message["changed"].Items);
            foreach (JsonValue item in items)
            {
                long handle = item["handle"].Whole;
                Npc npc = item["npc"].Exists
                    ? Npc.FromJson(item["npc"])
                    : handles[handle].WithActivity(item["activity"]);
                buffered[npc.Id] = handles[handle] = npc;
            }
            mapChanged |= message["mapChanged"].IsTrue;
            if (message["watchId"].Exists || message["mapChanged"].IsTrue)
            {
                string version = message["mapVersion"].Text;
                mapChanged |= mapVersion != null && (version == "" || version != mapVersion);
                mapVersion = version;
            }
            if (message["watchId"].Exists || message["waysChanged"].IsTrue)
            {
                string version = message["waysVersion"].Text;
                waysChanged |= waysVersion != null && version != waysVersion;
                waysVersion = version;
            }
            sequence = Math.Max(Math.Max(sequence, 1), message["areaSequence"].Whole);
            complete = message["synced"].IsTrue || (complete && !message["jumped"].IsTrue);
            if (!complete) return null;
            Deliver(inbox ??= new Inbox(), wasLive);
            return sequence;
        }

        protected override void OnDisconnected() =>
            (inbox ??= new Inbox()).LostAt = SmoothClock.RealNow;

        void Deliver(Inbox to, bool wasLive)
        {
            foreach ((string id, Npc? npc) in buffered)
            {
                to.Npcs[id] = npc;
                if (npc == null) delivered.Remove(id);
                else delivered.Add(id);
            }
            if (bufferedReading is var (clock, received))
            {
                to.Reading = (clock, received, !wasLive || to.Reading?.Reconnected == true);
                to.LostAt = null;
            }
            to.MapChanged |= mapChanged;
            to.WaysChanged |= waysChanged;
            to.PublicFlags = bufferedFlags ?? to.PublicFlags;
            (bufferedReading, bufferedFlags, mapChanged, waysChanged) = (null, null, false, false);
            buffered.Clear();
        }
    }
}
