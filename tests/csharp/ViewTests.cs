using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using static Belfry.Tests.LiveShard;

namespace Belfry.Tests
{
    static class ViewTests
    {
        public static Task AViewPutsEveryoneWhereTheShardDoes() => CompareWithShard(compact: false);

        public static Task ACompactViewDoesToo() => CompareWithShard(compact: true);

        static async Task CompareWithShard(bool compact)
        {
            using var shard = new LiveShard("worlds/bellwick");
            using var client = new Client(shard.Url, new ClientOptions { CompactViews = compact });
            using View view = client.Watch(Area.Everything).Settled();
            int walkers = 0;
            for (long time = At(6, 1); time < At(9, 0); time += 217_003)
            {
                await shard.RunTo(time);
                var told = (await shard.Admin.CallAsync("AdminService/ListNpcs"))["npcs"].Items
                    .Where(npc => !npc["activity"]["away"].IsTrue).ToList();
                bool Agrees(JsonValue npc) => view.Find(npc["id"].Text).PositionAt(view.NowMs)
                    == Point.FromJson(npc["activity"]["position"])
                    && view.Find(npc["id"].Text).Name == npc["name"].Text
                    && view.Find(npc["id"].Text).To == npc["activity"]["to"].Text;
                view.Until($"all agree at {time}", () => view.NowMs == time && told.All(Agrees));
                walkers += view.Npcs.Count(npc => npc.Walk.Count > 0);
            }
            Check.That(walkers > 50, $"{walkers} walkers are enough");
        }

        public static async Task APollTellsWhoEnteredChangedAndLeft()
        {
            using var shard = new LiveShard();
            using View view = shard.Admin.Watch(Area.Circle(Cottage, 10_000));
            Check.Equal(view.Until("it is live", () => view.Live).Last().Entered.Ids(), "my:marta my:pip");

            await shard.RunTo(At(6, 3));
            var (before, after) =
                view.Until("she walks", () => view.Find(Marta).To == "bakery").Last().Changed.Single();
            Check.Equal((before.State, after.State), (NpcState.AtPlace, NpcState.Walking));
            Check.Equal((after.Name, after.Mode, after.Driver), ("Marta Crumb", Mode.Work, Driver.Timetable));

            await shard.RunTo(At(6, 5));
            Check.Equal(view.Until("she is gone", () => view.Find(Marta) == null).Last().Left.Ids(), Marta);
        }

        public static async Task ASnapshotAndAJumpOfManyMessagesEachComeInOnePoll()
        {
            string world = Directory.CreateDirectory($"{Path.GetTempPath()}belfry-test-{Guid.NewGuid()}").FullName;
            File.WriteAllText($"{world}/world.json", @"[{'kind': 'world', 'id': 'my:city'},
                {'kind': 'marker', 'id': 'a', 'at_mm': [0, 0]}, {'kind': 'marker', 'id': 'b', 'at_mm': [9000, 0]},
                {'kind': 'crowd', 'id': 'my:folk', 'count': 3500, 'routines': ['my:day']},
                {'kind': 'routine', 'id': 'my:day', 'home': 'a', 'entries': [
                  {'at': '05:00', 'plans': [{'mode': 'home'}]},
                  {'at': '12:00', 'plans': [{'mode': 'work', 'place': 'b'}]}]}]".Replace('\'', '"'));
            using var shard = new LiveShard(world);
            Directory.Delete(world, recursive: true);
            using View view = shard.Admin.Watch(Area.Everything);
            Check.Equal(view.Until("anyone is seen", () => view.Npcs.Count > 0).Last().Entered.Count, 3500);

            await shard.SetClock(new JsonValue { ["hour"] = 13 });
            Changes jump = view.Until("anyone has moved", () => view.Npcs.Any(npc => npc.Place == "b")).Last();
            Check.Equal((jump.Jumped, jump.Changed.Count, view.Clock.Hour), (true, 3500, 13));
        }

        public static async Task TheClockRunsBetweenReadingsAndNeverBack()
        {
            using var shard = new LiveShard();
            using View view = shard.Admin.Watch(Area.Npcs(Marta)).Settled();
            await shard.SetClock(new JsonValue { ["paused"] = false });
            var frames = new List<long>();
            view.Until("it has run for many frames", () =>
            {
                frames.Add(view.NowMs);
                return frames.Distinct().Count() > 100;
            });
            Check.That(frames.SequenceEqual(frames.OrderBy(time => time)), "it never went back");
        }

        public static void AViewMovesAndOutlivesAnAreaThatIsRefused()
        {
            using var shard = new LiveShard();
            using View view = shard.Admin.Watch(Area.Circle(Cottage, -1));
            view.Until("it is refused", () => view.Error?.Reason == "INVALID_FIELD" && !view.Moving);
            view.Move(Area.Box(new Point(-1000, 20_000), new Point(1000, 30_000)));
            Check.Equal((view.Settled().Npcs.Ids(), view.Error), ("my:osric", null));

            view.Move(Area.Npcs());
            Check.Equal((view.Settled().Npcs.Ids(), view.Error.Code), ("my:osric", ErrorCode.Invalid));
            for (int x = 0; x >= Cottage.X; x -= 10) view.Move(Area.Circle(new Point(x, 0), 1000));
            Check.Equal((view.Settled().Npcs.Ids(), view.Error), ("my:marta my:pip", null));
            view.Move(Area.Circle(Cottage, 1000));
            Check.That(!view.Moving, "the same area is no move");
        }

        public static void AFrameInWhichNothingComesAllocatesNothing()
        {
            using var shard = new LiveShard();
            using View view = shard.Admin.Watch(Area.Circle(Cottage, 10_000)).Settled();
            using SceneView scene = shard.Admin.WatchScene(new Viewpoint("ann", Cottage));
            long BytesOfFrame(int number)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                var here = new Point(Cottage.X + number, 0);
                view.Move(Area.Circle(here, 10_000));
                scene.Move(here);
                view.Poll();
                scene.Poll();
                foreach (Npc npc in view.Npcs) npc.PositionAt(view.NowMs);
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Check.Equal(Enumerable.Range(1, 100).Min(BytesOfFrame), 0);
        }

        public static void ThePauseBeforeAReconnectionGrowsToALimit()
        {
            var backoff = new Backoff(250, 2000);
            foreach (int most in new[] { 250, 500, 1000, 2000, 2000 })
            {
                int pause = backoff.NextMs();
                Check.That(pause >= most / 2 && pause <= most, $"{pause} is up to {most}");
            }
            backoff.Reset();
            Check.That(backoff.NextMs() <= 250, "it begins again");
        }

        public static async Task AfterACrashAViewReportsOnlyWhatIsDifferent()
        {
            using var shard = new LiveShard();
            await shard.RunTo(At(6, 5));
            using View view = shard.Admin.Watch(Area.Everything).Settled();
            shard.Kill();
            view.Until("the shard is lost", () => !view.Live);
            Check.Equal((view.Error.Code, view.Npcs.Count), (ErrorCode.Unavailable, 3));

            view.Move(Area.Npcs(Marta, "my:pip"));
            shard.Start();
            List<Changes> polls = view.Until("it is back", () => view.Live);
            Check.Equal(polls.Sum(poll => poll.Entered.Count + poll.Changed.Count), 0);
            Check.Equal((polls.Last().Left.Ids(), polls.Last().MapChanged), ("my:osric", false));
            Check.Equal((view.Error, view.Find(Marta).State), (null, NpcState.Walking));
        }

        public static void SilenceIsTakenForALoss()
        {
            using var shard = new LiveShard();
            using Client client = shard.Connect(new ClientOptions { LongestSilence = TimeSpan.FromSeconds(1) });
            View view = client.Watch(Area.Everything).Settled();
            shard.Signal("STOP");
            view.Until("it is lost", () => !view.Live);
            Check.Holds(view.Error.Message, "timed out");
            shard.Signal("CONT");
            view.Until("it is back", () => view.Live);
        }

        public static void ManyViewsLeaveRoomForCallsAndEndWhenDisposedOf()
        {
            using var shard = new LiveShard();
            Client client = shard.Connect(new ClientOptions());
            List<View> views = Enumerable.Range(0, 12).Select(_ => client.Watch(Area.Everything).Settled()).ToList();
            Check.Equal(client.GetClockAsync().Result.Hour, 6);
            views[0].Dispose();
            views[0].Dispose();
            Check.Eventually("one has ended", () => shard.Count("ListWatchers", "watchers") == 11);
            client.Dispose();
            Check.Eventually("all have", () => shard.Count("ListWatchers", "watchers") == 0);
            views[1].Until("it knows", () => !views[1].Live);
            Check.Throws<ObjectDisposedException>(() => client.GetClockAsync());
        }

        public static async Task AScenesMembersFollowThePlayerAndTheirTurns()
        {
            using var shard = new LiveShard();
            await shard.RunTo(At(6, 13));
            const string Ann = "Änn \"🔔\"";
            using SceneView view =
                shard.Admin.WatchScene(new Viewpoint(Ann, new Point(0, -90_000)) { PlayerName = "Annie" });
            view.Until("it is live", () => view.Live);
            Check.Equal(view.Scene.Members.Count, 0);
            view.Move(Bakery);
            view.Until("it has moved", () => !view.Moving);
            Check.Equal((view.Scene.RoomName, view.Scene.Find(Marta).Npc.Talk), ("Marta's shop", TalkPolicy.Serve));
            Check.Holds(view.Scene.Text, "Annie");

            await shard.Admin.CallAsync("DirectorService/ReportInteraction", new JsonValue
            {
                ["npcId"] = Marta,
                ["playerId"] = Ann,
                ["amounts"] = new JsonValue { ["fear"] = 80 },
            });
            view.Until("she is afraid", () => view.Scene.Find(Marta).Relationship.Fear == 80);
            Check.Equal((await shard.Admin.GetRelationshipAsync(Marta, Ann)).TurnCount, 1);

            shard.Kill();
            view.Until("it is lost", () => !view.Live);
            view.Move(new Point(0, 24_000));
            shard.Start();
            view.Until("it is back", () => view.Live);
            Scene asked = await shard.Admin.GetSceneAsync(new Viewpoint(Ann, new Point(0, 24_000)));
            Check.Equal(view.Scene.Members.Select(member => member.Npc).Ids(), "my:osric");
            Check.Equal(JsonValue.Parse(asked.Members[0].Npc.DataJson)["greeting"].Text, "Eh? Speak up!");
        }
    }
}
