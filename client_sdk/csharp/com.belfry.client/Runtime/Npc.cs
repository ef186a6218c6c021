#nullable enable

using System.Collections.Generic;
using System.Linq;

namespace Belfry
{
    // In each of these, Unknown stands for a value that is newer than this client.
    public enum NpcState { Unknown, AtPlace, Walking, Hurrying, Talking }
    public enum Driver { Unknown, Timetable, Order, Raid, Game }
    public enum Mode
    {
        Unknown, Home, Sleep, Work, Visit, Chat, Sit, Pet, Patrol, Defend, Wander, Follow, Away,
    }
    public enum TalkPolicy { Unknown, Hold, None, Serve }

    /// <summary>What an NPC's routine of the day says of it, whatever it is doing.</summary>
    public sealed class Habits
    {
        internal Habits(JsonValue json)
        {
            Idle = json["idle"].Texts();
            Topics = json["topics"].Texts();
            Defends = json["defends"].IsTrue;
            DataJson = json["dataJson"].Text;
        }

        /// <summary>Clips to play between activities.</summary>
        public IReadOnlyList<string> Idle { get; }
        public IReadOnlyList<string> Topics { get; }
        public bool Defends { get; }
        public string DataJson { get; }
    }

    /// <summary>An immutable snapshot of an NPC. A change comes as a new object.</summary>
    public sealed class Npc
    {
        readonly Waypoint[] walk;
        readonly Point position;
        readonly int facingDeg;

        Npc(string id, string name, string dataJson, Habits habits, JsonValue activity)
        {
            (Id, Name, DataJson, Habits) = (id, name, dataJson, habits);
            State = activity["state"].Named<NpcState>("NPC_STATE_");
            Driver = activity["driver"].Named<Driver>("DRIVER_");
            DriverId = activity["driverId"].Text;
            Place = activity["place"].Text;
            To = activity["to"].Text;
            CutOffFrom = activity["cutOffFrom"].Text;
            Talk = activity["talk"].Named<TalkPolicy>("TALK_POLICY_");
            Demeanour = activity["demeanour"].Text;
            Mode = activity["mode"].Named<Mode>("MODE_");
            Animations = activity["animations"].Texts();
            Topics = activity["topics"].Texts();
            Animals = activity["animals"].Texts();
            PlanDataJson = activity["planDataJson"].Text;
            Partners = activity["partners"].Texts();
            Seat = (int?)activity["seat"].WholeOrNull();
            LastRoom = activity["room"].Text;
            UntilMs = activity["untilMs"].WholeOrNull();
            LeaderId = activity["leaderId"].Text;
            Away = activity["away"].IsTrue;
            walk = Walks.Read(activity["walk"]);
            position = Point.FromJson(activity["position"]);
            facingDeg = (int)activity["facingDeg"].Whole;
        }

        public string Id { get; }
        public string Name { get; }

        /// <summary>The content's <c>data</c>, or empty, for <see cref="JsonValue"/>.</summary>
        public string DataJson { get; }
        public Habits Habits { get; }
        public NpcState State { get; }
        public Driver Driver { get; }

        /// <summary>Of the order or the raid that drives it. Otherwise empty.</summary>
        public string DriverId { get; }

        /// <summary>The last marker that it stood at.</summary>
        public string Place { get; }

        /// <summary>The marker that it is going to, also during a talk. Otherwise empty.</summary>
        public string To { get; }

        /// <summary>The marker that it is due at, while no open way leads there.</summary>
        public string CutOffFrom { get; }

        /// <summary>What a talk begun now would be like.</summary>
        public TalkPolicy Talk { get; }

        /// <summary>The one that everybody sees, such as "at ease".</summary>
        public string Demeanour { get; }

        /// <summary>Of the plan that it last set off for or took up, like the next four.</summary>
        public Mode Mode { get; }
        public IReadOnlyList<string> Animations { get; }
        public IReadOnlyList<string> Topics { get; }
        public IReadOnlyList<string> Animals { get; }
        public string PlanDataJson { get; }

        /// <summary>The NPCs in its plan's <c>with</c> who are there with it.</summary>
        public IReadOnlyList<string> Partners { get; }

        /// <summary>The index of the seat that it holds, also on its way there.</summary>
        public int? Seat { get; }

        /// <summary>Its room at the last update. Empty outdoors.</summary>
        public string LastRoom { get; }

        /// <summary>When it will leave, if its entry has an <c>until</c>.</summary>
        public long? UntilMs { get; }

        /// <summary>The NPC that it follows. Otherwise empty.</summary>
        public string LeaderId { get; }

        /// <summary>It has left the world at its place, so no view or scene has it.</summary>
        public bool Away { get; }

        /// <summary>
        /// Empty unless it is walking or hurrying. The last is the arrival. Two with the same time
        /// are the sides of a door.
        /// </summary>
        public IReadOnlyList<Waypoint> Walk => walk;

        /// <summary>Reads an <c>Npc</c> of the API.</summary>
        public static Npc FromJson(JsonValue json) => new Npc(
            json["id"].Text, json["name"].Text, json["dataJson"].Text, new Habits(json["habits"]),
            json["activity"]);

        /// <summary>To the same millimetre as on the shard and on every other client.</summary>
        public Point PositionAt(long timeMs) =>
            walk.Length == 0 ? position : Walks.PositionAt(walk, timeMs);

        /// <summary>Degrees anticlockwise from +x, 0 to 359.</summary>
        public int FacingAt(long timeMs) => Walks.HeadingAt(walk, timeMs) ?? facingDeg;

        internal Npc WithActivity(JsonValue activity) =>
            new Npc(Id, Name, DataJson, Habits, activity);

        // Whether two states of an NPC look the same to the game. Walks are compared by their last
        // waypoint only, since a restarted shard rebuilds a walk from further along.
        // Without `withPose`, it does not count where one stands and faces.
        internal bool LooksSame(Npc other, bool withPose = true) =>
            VisibleFields(withPose).SequenceEqual(other.VisibleFields(withPose));

        IEnumerable<object?> VisibleFields(bool withPose)
        {
            object? pose = withPose ? (position, facingDeg, LastRoom) : (object?)null;
            object? where = walk.Length > 0 ? walk[^1] : pose;
            var lists = new[] { Habits.Idle, Habits.Topics, Animations, Topics, Animals, Partners };
            return lists.Select(list => string.Join("\n", list)).Concat(new[]
            {
                Name, DataJson, Habits.Defends, Habits.DataJson, State, Driver, DriverId, Place, To,
                CutOffFrom, Talk, Demeanour, Mode, PlanDataJson, Seat, UntilMs, LeaderId, Away,
                where,
            });
        }
    }
}
