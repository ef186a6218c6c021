#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    /// <summary>
    /// A client of one shard's HTTP port. It is thread-safe, and does its work on the thread pool.
    /// A call that fails throws <see cref="ShardException"/>.
    /// </summary>
    public sealed class Client : IDisposable
    {
        static readonly string[] TakeRequestIds =
        {
            "BeginTalk", "BreakTalks", "CancelOrder", "EndRaid", "GiveOrder", "Reload",
            "RemoveNpcs", "ReportInteraction", "SetAnimals", "SetClock", "SetFlags", "SpawnNpcs",
            "StartRaid", "TakeControl",
        };

        readonly Connection connection;

        /// <summary>It connects when first used, and again whenever it has to.</summary>
        /// <param name="url">Such as "http://localhost:7421".</param>
        /// <param name="options">Null for the defaults.</param>
        public Client(string url, ClientOptions? options = null) =>
            connection = new Connection(url, options ?? new ClientOptions());

        Connection Open => connection.Closing.IsCancellationRequested
            ? throw new ObjectDisposedException(nameof(Client))
            : connection;

        /// <summary>
        /// Replaces the access token. Calls use it at once, and views when the old one expires.
        /// </summary>
        public void SetToken(string token) => connection.Token.Set(token);

        public View Watch(Area area) => new View(Open, area);

        public SceneView WatchScene(Viewpoint viewpoint) => new SceneView(Open, viewpoint);

        /// <summary>
        /// Stops an NPC that is present to a player who stands there. Cancelling ends the talk,
        /// even after it has begun.
        /// </summary>
        public async Task<Talk> BeginTalkAsync(
            string npcId, string playerId, Point playerPosition, CancellationToken cancel = default)
        {
            var request = new JsonValue
            {
                ["npcId"] = npcId,
                ["playerId"] = playerId,
                ["playerPosition"] = playerPosition.ToJson(),
            };
            JsonValue reply =
                await CallAsync("WorldService/BeginTalk", request, cancel).ConfigureAwait(false);
            return new Talk(connection, reply["talk"], cancel);
        }

        public async Task<Map> GetMapAsync(CancellationToken cancel = default) =>
            new Map(await PagesAsync("WorldService/GetMap", null, cancel).ConfigureAwait(false));

        /// <summary>In order of space.</summary>
        public async Task<IReadOnlyList<Level>> ListLevelsAsync(CancellationToken cancel = default)
        {
            IReadOnlyList<JsonValue> pages =
                await PagesAsync("WorldService/ListLevels", null, cancel).ConfigureAwait(false);
            string version = pages[0]["version"].Text;
            return pages.SelectMany(p => p["levels"].ListOf(l => new Level(l, version))).ToArray();
        }

        /// <summary>The walkable ground of a space's level.</summary>
        public async Task<Ground> GetGroundAsync(
            string space = "", CancellationToken cancel = default)
        {
            var request = new JsonValue { ["space"] = space };
            return new Ground(space,
                await PagesAsync("WorldService/GetGround", request, cancel).ConfigureAwait(false));
        }

        /// <summary>The ways that can close, and whether each is open now.</summary>
        public async Task<IReadOnlyList<Way>> ListWaysAsync(CancellationToken cancel = default)
        {
            IReadOnlyList<JsonValue> pages =
                await PagesAsync("WorldService/ListWays", null, cancel).ConfigureAwait(false);
            return pages.SelectMany(page => page["ways"].ListOf(way => new Way(way))).ToArray();
        }

        /// <summary>
        /// The best route by the ways that are open now, and with an NPC's id its time. It needs a
        /// director's token.
        /// </summary>
        public async Task<Route> FindRouteAsync(
            RouteEnd from, RouteEnd to, string npcId = "", CancellationToken cancel = default)
        {
            var request = new JsonValue { ["from"] = from.Json, ["to"] = to.Json, ["npcId"] = npcId };
            return new Route(
                await CallAsync("DirectorService/FindRoute", request, cancel).ConfigureAwait(false));
        }

        public Task<Clock> GetClockAsync(CancellationToken cancel = default) =>
            GetAsync("Clock", "clock", new JsonValue(), Clock.FromJson, cancel);

        public Task<Npc> GetNpcAsync(string npcId, CancellationToken cancel = default) =>
            GetAsync("Npc", "npc", new JsonValue { ["npcId"] = npcId }, Npc.FromJson, cancel);

        public Task<Scene> GetSceneAsync(Viewpoint viewpoint, CancellationToken cancel = default)
        {
            var request = new JsonValue { ["viewpoint"] = viewpoint.ToJson() };
            return GetAsync("Scene", "scene", request, json => new Scene(json), cancel);
        }

        public Task<Relationship> GetRelationshipAsync(
            string npcId, string playerId, CancellationToken cancel = default)
        {
            var request = new JsonValue { ["npcId"] = npcId, ["playerId"] = playerId };
            return GetAsync("Relationship", "relationship", request, Relationship.FromJson, cancel);
        }

        /// <summary>
        /// Makes any call, such as "DirectorService/SetFlags", in the API's JSON. A request id is
        /// added where the call takes one and has none, so that retries are idempotent.
        /// </summary>
        public async Task<JsonValue> CallAsync(
            string method, JsonValue? request = null, CancellationToken cancel = default)
        {
            JsonValue body = CopyOf(request);
            bool hasId = body["requestId"].Exists || body["request_id"].Exists;
            if (!hasId && TakeRequestIds.Contains(method.Split('/')[^1]))
                body["requestId"] = Guid.NewGuid().ToString("N");
            using var any = CancellationTokenSource.CreateLinkedTokenSource(cancel, Open.Closing);
            return await connection
                .CallAsync(method, body, connection.RetryFor, connection.Timeout, any.Token)
                .ConfigureAwait(false);
        }

        /// <summary>
        /// Fetches every page of a paginated call. It starts again if a reload has outdated them.
        /// </summary>
        public async Task<IReadOnlyList<JsonValue>> PagesAsync(
            string method, JsonValue? request = null, CancellationToken cancel = default)
        {
            var pages = new List<JsonValue>();
            JsonValue next = CopyOf(request);
            do
            {
                try
                {
                    pages.Add(await CallAsync(method, next, cancel).ConfigureAwait(false));
                    next["pageToken"] = pages[^1]["nextPageToken"];
                }
                catch (ShardException error) when (error.Reason == "MAP_CHANGED" && pages.Count > 0)
                {
                    pages.Clear();
                    next["pageToken"] = "";
                }
            } while (pages.Count == 0 || next["pageToken"].Text != "");
            return pages;
        }

        /// <summary>Ends its views, talks and calls, without waiting.</summary>
        public void Dispose() => connection.Dispose();

        async Task<T> GetAsync<T>(
            string what, string field, JsonValue request, Func<JsonValue, T> read,
            CancellationToken cancel)
        {
            Task<JsonValue> reply = CallAsync("WorldService/Get" + what, request, cancel);
            return read((await reply.ConfigureAwait(false))[field]);
        }

        static JsonValue CopyOf(JsonValue? request)
        {
            if (request?.Exists == true && !request.IsObject)
                throw new ArgumentException(
                    $"a request is a JSON object, not {request}; JsonValue.Parse makes one of text");
            var copy = new JsonValue();
            foreach ((string name, JsonValue field) in (request ?? JsonValue.Null).Fields)
                copy[name] = field;
            return copy;
        }
    }
}
