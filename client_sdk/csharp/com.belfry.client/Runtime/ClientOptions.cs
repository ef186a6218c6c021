#nullable enable

using System;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    /// <summary>A client's settings. They are read once, when the client is made.</summary>
    public sealed class ClientOptions
    {
        /// <summary>
        /// How long a call is retried while the shard is unreachable. Views retry for ever.
        /// </summary>
        public TimeSpan RetryFor { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>How long each try waits for an answer.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>
        /// A stream's idle timeout. A shard sends a heartbeat at least every 15 s.
        /// </summary>
        public TimeSpan LongestSilence { get; set; } = TimeSpan.FromSeconds(20);

        /// <summary>
        /// Views then take fewer bytes, for a little more of the shard's CPU and memory. A walk
        /// has only the legs that are near the area, so its last waypoint may not be the arrival.
        /// </summary>
        public bool CompactViews { get; set; }

        /// <summary>The access token to begin with, for a shard that has keys.</summary>
        public string Token { get; set; } = "";

        /// <summary>
        /// Gets a fresh access token, as from the game's login service: at the start if there is
        /// none, before one expires, and when the shard refuses one. If the client was made on an
        /// engine's main thread, this is called there. It has <see cref="Timeout"/> to answer.
        /// </summary>
        public Func<CancellationToken, Task<string>>? FetchToken { get; set; }

        /// <summary>
        /// The certificates to trust in place of the system's, as PEM text: a CA's, such as
        /// ca.pem, or a shard's own.
        /// </summary>
        public string PinnedCertificatePem { get; set; } = "";

        /// <summary>
        /// Sends the requests in place of .NET's own handler, and must do any pinning itself. The
        /// client does not dispose of it.
        /// </summary>
        public HttpMessageHandler? Handler { get; set; }
    }
}
