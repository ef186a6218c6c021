using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using static Belfry.Tests.LiveShard;

namespace Belfry.Tests
{
    static class AccessTests
    {
        public static async Task AViewAndATalkGoOnAsTokensExpire()
        {
            using var shard = new LiveShard(secure: true);
            await shard.RunTo(At(6, 3));
            int fetched = 0;
            using Client client = shard.Connect(new ClientOptions
            {
                FetchToken = _ => Task.FromResult(shard.Token(++fetched < 3 ? "player ann --for 3s" : "player ann")),
            });
            View view = client.Watch(Area.Npcs(Marta)).Settled();
            Talk talk = await client.BeginTalkAsync(Marta, "ann", Cottage);
            view.Until("two tokens have expired", () =>
            {
                Check.That(view.Live && talk.Active, $"both go on: {view.Error}");
                return Volatile.Read(ref fetched) == 3;
            });
            view.Until("it sees the talk", () => view.Find(Marta).State == NpcState.Talking);
            Check.Equal(await talk.EndAsync(), TalkEnd.Released);
            view.Until("it sees her walk on", () => view.Find(Marta).Walk.Count > 0);
            Check.Equal(fetched, 3);
        }

        public static async Task WithoutAGoodTokenAViewSaysWhyAndWaitsForOne()
        {
            using var shard = new LiveShard(secure: true);
            using Client client = shard.Connect(new ClientOptions());
            Check.Refused(client.GetClockAsync(), ErrorCode.Unauthenticated, "ACCESS_TOKEN_MISSING");
            View view = client.Watch(Area.Npcs(Marta));
            view.Until("it is refused", () => view.Error?.Reason == "ACCESS_TOKEN_MISSING");
            client.SetToken(shard.Token("player ann"));
            Check.Equal(view.Settled().Npcs.Ids(), Marta);
            Check.Equal((await client.GetRelationshipAsync(Marta, "ann")).NpcId, Marta);
            Check.Refused(client.GetRelationshipAsync(Marta, "bo"), ErrorCode.Denied, "WRONG_PLAYER");
        }

        public static async Task ALoginServiceThatFailsIsReportedAndAskedAgain()
        {
            using var shard = new LiveShard(secure: true);
            int fetched = 0;
            using Client client = shard.Connect(new ClientOptions
            {
                FetchToken = _ => ++fetched switch
                {
                    1 => throw new InvalidOperationException("login is down"),
                    2 => Task.FromResult("<h1>Bad gateway</h1>"),
                    _ => Task.FromResult(shard.Token("player ann")),
                },
            });
            Check.Holds(Check.Refused(client.GetClockAsync(), ErrorCode.Unauthenticated, "").Message, "login is down");
            Check.Holds(Check.Refused(client.GetClockAsync(), ErrorCode.Unauthenticated, "").Message, "one word");
            await Task.WhenAll(Enumerable.Range(0, 10).Select(_ => client.GetClockAsync()));
            Check.Equal(fetched, 3);
        }

        public static void TheTokenIsFetchedOnTheThreadThatMadeTheClient()
        {
            using var shard = new LiveShard(secure: true);
            var main = new MainThread();
            Thread fetchedOn = null;
            var options = new ClientOptions
            {
                FetchToken = _ =>
                {
                    fetchedOn = Thread.CurrentThread;
                    return Task.FromResult(shard.Token("player ann"));
                },
            };
            SynchronizationContext.SetSynchronizationContext(main);
            using Client client = shard.Connect(options);
            SynchronizationContext.SetSynchronizationContext(null);
            View view = client.Watch(Area.Npcs(Marta));
            view.Until("it is live", () =>
            {
                main.RunFrame();
                return view.Live;
            });
            Check.Equal(fetchedOn, Thread.CurrentThread);
        }

        public static void ACertificateThatIsNotTrustedIsRefused()
        {
            using var shard = new LiveShard(secure: true);
            using var other = new LiveShard(secure: true);
            foreach (string pinned in new[] { "", other.Certificate })
            {
                using var client = new Client(shard.Url, new ClientOptions
                {
                    PinnedCertificatePem = pinned,
                    Token = shard.Token("player ann"),
                    RetryFor = default,
                });
                ShardException error = Check.Refused(client.GetClockAsync(), ErrorCode.Unavailable, "");
                Check.Holds(error.Message.ToUpperInvariant(), "CERTIFICATE");
            }
        }

        public static async Task APlayerWhoCallsTooOftenIsMadeToWait()
        {
            using var shard = new LiveShard(flags: "--player-calls-per-second 10", secure: true);
            using Client client = shard.Connect(new ClientOptions { Token = shard.Token("player ann") });
            for (int call = 0; call < 40; call++) Check.Equal((await client.GetClockAsync()).Hour, 6);
            Check.Holds((await shard.Admin.CallAsync("AdminService/GetMetrics")).ToString(), "TOO_MANY_CALLS");
        }

        sealed class MainThread : SynchronizationContext
        {
            readonly ConcurrentQueue<Action> posted = new ConcurrentQueue<Action>();

            public override void Post(SendOrPostCallback d, object state) => posted.Enqueue(() => d(state));

            public void RunFrame()
            {
                while (posted.TryDequeue(out Action action)) action();
            }
        }
    }
}
