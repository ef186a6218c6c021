using System;
using System.Threading;
using System.Threading.Tasks;
using static Belfry.Tests.LiveShard;

namespace Belfry.Tests
{
    static class TalkTests
    {
        public static async Task ATalkOutlastsItsLeaseUntilItIsEnded()
        {
            using var shard = new LiveShard(flags: "--talk-lease-seconds 2");
            await shard.RunTo(At(6, 3));
            Talk talk = await shard.Admin.BeginTalkAsync(Marta, "ann", Cottage);
            Check.Equal((talk.NpcPosition, talk.SetOffMs), (new Point(-24_000, 0), At(6, 3)));
            Check.Eventually("it is two leases old", () =>
                shard.Admin.CallAsync("AdminService/ListTalks").Result["talks"].Items[0]["ageMs"].Whole > 4000);
            Check.That(talk.Active, "it goes on");
            Check.Equal((await talk.EndAsync(), talk.Active), (TalkEnd.Released, false));
            Check.That((await shard.Admin.GetNpcAsync(Marta)).Walk.Count > 0, "she walks on");
        }

        public static async Task ARefusalSaysWhenToComeBack()
        {
            using var shard = new LiveShard();
            await shard.RunTo(At(6, 3));
            using Talk first = await shard.Admin.BeginTalkAsync(Marta, "ann", Cottage);
            ShardException busy =
                Check.Refused(shard.Admin.BeginTalkAsync(Marta, "bo", Cottage), ErrorCode.Refused, "NPC_BUSY");
            Check.That(busy.RetryAfter > TimeSpan.Zero && busy.RetryAfter <= TimeSpan.FromSeconds(10),
                "it is within a lease");
            ShardException asleep = Check.Refused(
                shard.Admin.BeginTalkAsync("my:pip", "bo", Cottage), ErrorCode.Refused, "NPC_DOES_NOT_TALK");
            Check.That(asleep.RetryAtMs > At(6, 0) && asleep.RetryAtMs < At(6, 20), "it is when he gets up");
        }

        public static async Task ATalkSaysWhyItEnded()
        {
            using var shard = new LiveShard();
            await shard.RunTo(At(6, 3));
            Talk broken = await shard.Admin.BeginTalkAsync(Marta, "ann", Cottage);
            await shard.Admin.CallAsync("DirectorService/BreakTalks", new JsonValue { ["playerId"] = "ann" });
            Check.Equal(await broken.Ended, TalkEnd.Broken);

            Talk cut = await shard.Admin.BeginTalkAsync(Marta, "ann", Cottage);
            shard.Kill();
            shard.Start();
            Check.Equal(await cut.Ended, TalkEnd.ShardRestarted);

            using var leaving = new CancellationTokenSource();
            Talk left = await shard.Admin.BeginTalkAsync(Marta, "ann", Cottage, leaving.Token);
            leaving.Cancel();
            Check.Equal(await left.Ended, TalkEnd.Released);

            Client client = shard.Connect(new ClientOptions());
            Talk dropped = await client.BeginTalkAsync(Marta, "ann", Cottage);
            client.Dispose();
            Check.Equal((await dropped.Ended, shard.Count("ListTalks", "talks")), (TalkEnd.Released, 0));
        }

        public static async Task ATalkExpiresWhenTheShardStaysAway()
        {
            using var shard = new LiveShard(flags: "--talk-lease-seconds 1");
            await shard.RunTo(At(6, 3));
            Talk talk = await shard.Admin.BeginTalkAsync(Marta, "ann", Cottage);
            shard.Kill();
            Check.Equal(await talk.Ended, TalkEnd.Expired);
        }
    }
}
