#nullable enable

using System;
using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    // Adds the access token to calls and streams, and retries calls after transient errors.
    sealed class Connection : IDisposable
    {
        static readonly TimeSpan TimeToClose = TimeSpan.FromSeconds(1);

        readonly Transport transport;
        readonly TimeSpan longestSilence;
        readonly CancellationTokenSource closing = new CancellationTokenSource();

        public Connection(string url, ClientOptions options)
        {
            RetryFor = options.RetryFor;
            CompactViews = options.CompactViews;
            Timeout = ToTimerRange(options.Timeout, nameof(options.Timeout));
            longestSilence = ToTimerRange(options.LongestSilence, nameof(options.LongestSilence));
            transport = new Transport(url, options);
            Token = new AccessToken(options, Timeout, Closing);
        }

        public AccessToken Token { get; }
        public TimeSpan RetryFor { get; }
        public bool CompactViews { get; }
        public TimeSpan Timeout { get; }
        public CancellationToken Closing => closing.Token;

        // The transport closes after a delay, so that talks can send EndTalk.
        public void Dispose()
        {
            closing.Cancel();
            Task.Delay(TimeToClose).ContinueWith(_ => transport.Dispose(), TaskScheduler.Default);
        }

        public async Task<JsonValue> CallAsync(
            string method, JsonValue request, TimeSpan retryFor, TimeSpan timeout,
            CancellationToken cancel)
        {
            string body = request.ToString();
            double giveUpAt = SmoothClock.RealNow + retryFor.TotalMilliseconds;
            var backoff = new Backoff(firstMs: 200, longestMs: 1000);
            for (bool renewed = false; ;)
            {
                string token = await Token.GetAsync().OrCancel(cancel).ConfigureAwait(false);
                try
                {
                    return await transport.CallAsync(method, body, token, timeout, cancel)
                        .ConfigureAwait(false);
                }
                catch (ShardException error) when (error.Code == ErrorCode.Unauthenticated)
                {
                    if (!Token.OnRefused(token) || renewed) throw;
                    renewed = true;
                }
                catch (ShardException error)
                    when (error.Code == ErrorCode.Unavailable || error.Reason == "TOO_MANY_CALLS")
                {
                    TimeSpan pause = error.RetryAfter ?? TimeSpan.FromMilliseconds(backoff.NextMs());
                    if (SmoothClock.RealNow + pause.TotalMilliseconds > giveUpAt) throw;
                    await Task.Delay(pause, cancel).ConfigureAwait(false);
                }
            }
        }

        public async Task StreamAsync(
            string method, JsonValue request, Action<JsonValue> onMessage, CancellationToken cancel)
        {
            string body = request.ToString();
            string token = await Token.GetAsync().OrCancel(cancel).ConfigureAwait(false);
            try
            {
                await transport.StreamAsync(method, body, token, longestSilence, onMessage, cancel)
                    .ConfigureAwait(false);
            }
            catch (ShardException error) when (error.Code == ErrorCode.Unauthenticated)
            {
                Token.OnRefused(token);
                throw;
            }
        }

        static TimeSpan ToTimerRange(TimeSpan time, string name)
        {
            var longest = TimeSpan.FromMilliseconds(int.MaxValue);
            if (time > longest || time == System.Threading.Timeout.InfiniteTimeSpan) return longest;
            return time > TimeSpan.Zero
                ? time
                : throw new ArgumentException($"{name} must be above zero");
        }
    }
}
