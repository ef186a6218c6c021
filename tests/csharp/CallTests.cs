using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using static Belfry.Tests.LiveShard;

namespace Belfry.Tests
{
    static class CallTests
    {
        public static async Task TheMapAndTheClockAreRead()
        {
            using var shard = new LiveShard("tests/released/0.1.0/world"); // It has roads.
            Map map = await shard.Admin.GetMapAsync();
            Clock clock = await shard.Admin.GetClockAsync();
            Check.Equal((map.WorldId, map.Markers.Count, map.EarshotMm), ("my:town", 5, 15_000));
            Check.Equal((map.Markers[0].Position, map.Markers[0].FacingDeg), (Bakery, 180));
            Check.Equal(map.Roads.Single(road => road.To == "pond").Via[0], new Point(0, -10_000));
            Check.Equal((clock.Hour, clock.Rate, clock.Paused), (6, 60, true));
            Check.Equal(map.Calendar.DateOf(clock.TimeMs).Weekday, "mon");

            var pages = await shard.Admin.PagesAsync("WorldService/GetMap", new JsonValue { ["pageSize"] = 2 });
            Check.Equal(string.Concat(pages.Select(page => page["markers"].Items.Count)), "221");
        }

        public static void ARefusalSaysWhy()
        {
            using var shard = new LiveShard();
            Check.Holds(
                Check.Refused(shard.Admin.GetNpcAsync("my:nobody"), ErrorCode.NotFound, "UNKNOWN_NPC").Message,
                "my:nobody");
            Check.Refused(shard.SetClock(new JsonValue { ["rate"] = double.NaN }), ErrorCode.Invalid, "INVALID_FIELD");
            Check.Refused(shard.Admin.GetRelationshipAsync(Marta, "half \ud83d"),
                ErrorCode.Invalid, "BAD_HTTP_REQUEST");
            Check.Refused(shard.Admin.CallAsync("WorldService/Fly"), ErrorCode.Other, "BAD_HTTP_REQUEST");
            Check.Holds(
                Check.Throws<ArgumentException>(() => shard.SetClock(@"{""hour"": 9}")).Message, "JsonValue.Parse");
        }

        public static void BadSettingsAreRefusedAtOnce()
        {
            static string Complaint(string url, ClientOptions options = null) =>
                Check.Throws<ArgumentException>(() => new Client(url, options)).Message;

            Check.Holds(Complaint("localhost:7421"), "http://localhost:7421");
            Check.Holds(Complaint("http://localhost", new ClientOptions { Token = "a\nb" }), "token");
            Check.Holds(Complaint("http://localhost", new ClientOptions { PinnedCertificatePem = "x" }), "https");
            Check.Holds(Complaint("https://localhost", new ClientOptions { PinnedCertificatePem = "x" }), "PEM");
            Check.Holds(Complaint("http://localhost", new ClientOptions { Timeout = default }), "Timeout");
            Check.Throws<ArgumentOutOfRangeException>(() => Point.FromMetres(double.NaN, 0));
            Check.Equal(Point.FromMetres(-1.2346, 500_000), new Point(-1235, 500_000_000));
        }

        public static async Task AClientMayWaitForEver()
        {
            using var shard = new LiveShard();
            using Client client = shard.Connect(
                new ClientOptions { Timeout = Timeout.InfiniteTimeSpan, LongestSilence = TimeSpan.MaxValue });
            Check.Equal((await client.GetClockAsync()).Hour, client.Watch(Area.Everything).Settled().Clock.Hour);
        }

        public static async Task MonosLimitOnConnectionsIsRaisedAgainAtEachRequest()
        {
            using var echo = new Echo();
            using var client = new Client("http://localhost", new ClientOptions { Handler = echo });
            ServicePoint host = ServicePointManager.FindServicePoint(new Uri("http://localhost/"));
            host.ConnectionLimit = 2;
            await client.CallAsync("Any/Call");
            Check.Equal(host.ConnectionLimit, 100);
        }

        public static async Task AChangeWhoseReplyIsLostIsMadeOnce()
        {
            using var shard = new LiveShard();
            using var handler = new LosesTwoReplies();
            using Client client =
                shard.Connect(new ClientOptions { Handler = handler, RetryFor = TimeSpan.FromMinutes(1) });
            await client.CallAsync("DirectorService/SetClock", new JsonValue { ["advanceMs"] = 60_000 });
            Check.Equal(handler.Sent, 3);
            Check.Equal((await client.GetClockAsync()).TimeMs, At(6, 1));
        }

        public static async Task EveryCallThatTakesARequestIdIsGivenOne()
        {
            var expected = new List<string>();
            foreach (string proto in Directory.GetFiles("proto/belfry/v1"))
                expected.AddRange(Regex
                    .Matches(File.ReadAllText(proto), @"message (\w+)Request \{[^}]*string request_id")
                    .Select(match => match.Groups[1].Value));
            Check.That(expected.Count > 10, "the proto was read");
            using var echo = new Echo();
            using var client = new Client("http://localhost", new ClientOptions { Handler = echo });
            foreach (string method in expected)
                Check.That((await client.CallAsync("Any/" + method))["requestId"].Exists, $"{method} has one");
            JsonValue own = await client.CallAsync("Any/SetClock", new JsonValue { ["requestId"] = "own" });
            Check.Equal(own["requestId"].Text, "own");
        }

        public static void ACallToASilentOrDeadShardEnds()
        {
            using var shard = new LiveShard();
            using Client hasty =
                shard.Connect(new ClientOptions { RetryFor = default, Timeout = TimeSpan.FromMilliseconds(300) });
            shard.Signal("STOP");
            Check.Holds(Check.Refused(hasty.GetClockAsync(), ErrorCode.Unavailable, "").Message, "timed out");
            using var cancel = new CancellationTokenSource(50);
            Check.Throws<OperationCanceledException>(() => shard.Admin.GetClockAsync(cancel.Token));
            shard.Kill();
            Check.Holds(Check.Refused(hasty.GetClockAsync(), ErrorCode.Unavailable, "").Message, shard.Url);
        }

        sealed class LosesTwoReplies : DelegatingHandler
        {
            public LosesTwoReplies() : base(new HttpClientHandler { UseProxy = false }) { }

            public int Sent { get; private set; }

            protected override async Task<HttpResponseMessage> SendAsync(
                HttpRequestMessage request, CancellationToken cancellationToken)
            {
                HttpResponseMessage reply = await base.SendAsync(request, cancellationToken);
                if (++Sent > 2) return reply;
                reply.Dispose();
                return Sent == 1
                    ? throw new HttpRequestException("cut")
                    : new HttpResponseMessage(HttpStatusCode.BadGateway) { Content = new StringContent("<h1>") };
            }
        }

        sealed class Echo : HttpMessageHandler
        {
            protected override async Task<HttpResponseMessage> SendAsync(
                HttpRequestMessage request, CancellationToken cancellationToken) =>
                new HttpResponseMessage { Content = new StringContent(await request.Content.ReadAsStringAsync()) };
        }
    }
}
