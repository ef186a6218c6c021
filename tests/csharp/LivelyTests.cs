using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using static Belfry.Tests.LiveShard;

namespace Belfry.Tests
{
    static class LivelyTests
    {
        // tests/system/lively_village.h describes it.
        const string Village = "tests/support/lively_village";

        static string FlagsOf(IEnumerable<Changes> polls) =>
            string.Join(", ", polls.SelectMany(poll => poll.Flags).Select(flag => $"{flag.Name} {flag.On}"));

        public static async Task AViewHasThePublicFlagsAndTellsOfEachChange()
        {
            using var shard = new LiveShard(Village);
            await shard.RunTo(At(23, 0));
            using View view = shard.Admin.Watch(Area.Everything);
            Check.Equal(FlagsOf(view.Until("it is live", () => view.Live)), "night True");

            await shard.Admin.CallAsync("DirectorService/SetFlags", JsonValue.Parse(
                @"{""flags"": [{""name"": ""rain"", ""on"": true}, {""name"": ""night""}]}"));
            Check.Equal(FlagsOf(view.Until("it rains", () => view.IsOn("rain"))), "night False, rain True");
            Check.Equal(view.PublicFlags.Single(), "rain");
        }

        public static async Task AViewThatReconnectsLearnsThatNoFlagIsOnAnyMore()
        {
            using var shard = new LiveShard(Village);
            await shard.RunTo(At(23, 0));
            using View view = shard.Admin.Watch(Area.Everything).Settled();
            shard.Kill();
            view.Until("it is lost", () => !view.Live);
            Check.That(view.IsOn("night"), "it keeps its flags");
            shard.DeleteDatabase();
            shard.Start();
            Check.Equal(FlagsOf(view.Until("it is back", () => view.Live)), "night False");
        }

        public static async Task AnNpcSaysUntilWhenWhomItFollowsAndThatItIsAway()
        {
            using var shard = new LiveShard(Village);
            await shard.RunTo(At(13, 0));
            using View view = shard.Admin.Watch(Area.Everything).Settled();
            Check.Equal(view.Npcs.Ids(), "l:dog l:hal l:ida");
            Check.Equal((view.Find("l:dog").Mode, view.Find("l:hal").UntilMs), (Mode.Wander, At(17, 0)));
            Check.Equal((view.Find("l:ida").Mode, view.Find("l:ida").LeaderId), (Mode.Follow, "l:hal"));

            Npc pedlar = await shard.Admin.GetNpcAsync("l:pedlar");
            Check.Equal((pedlar.Mode, pedlar.Away), (Mode.Away, true));
            Task talk = shard.Admin.BeginTalkAsync(pedlar.Id, "ann", pedlar.PositionAt(0));
            Check.Equal(Check.Refused(talk, ErrorCode.Refused, "NPC_AWAY").RetryAtMs, At(32, 55));
        }

        public static async Task TheMapSaysWhatSeatsAreForAndWhichAreAQueue()
        {
            using var shard = new LiveShard(Village);
            Marker counter = (await shard.Admin.GetMapAsync()).Markers.Single(marker => marker.Queue);
            Check.Equal((counter.Id, counter.Seats[1].Position), ("counter", new Point(60_000, 5000)));
            Check.Equal(counter.Seats[1].Modes.Single(), Mode.Visit);
        }
    }
}
