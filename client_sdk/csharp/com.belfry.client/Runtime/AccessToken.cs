#nullable enable

using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    // The token that requests go with. It fetches the next before this one expires, and one more
    // however many requests are refused at once.
    sealed class AccessToken
    {
        // So that a login service which fails, or gives bad tokens, is not hammered.
        const int LeastFetchGapMs = 1000;
        const int LongestFetchGapMs = 30_000;

        readonly Func<CancellationToken, Task<string>>? fetch;
        readonly TimeSpan timeout;
        readonly CancellationToken closing;
        readonly SynchronizationContext? gameThread = SynchronizationContext.Current;
        readonly object gate = new object();
        string token = "";
        bool refused;
        double fetchedAt = double.NegativeInfinity;
        Task<string>? fetching;

        public AccessToken(ClientOptions options, TimeSpan timeout, CancellationToken closing)
        {
            (fetch, this.timeout, this.closing) = (options.FetchToken, timeout, closing);
            Set(options.Token);
        }

        public bool IsRefused
        {
            get { lock (gate) return refused; }
        }

        public void Set(string text)
        {
            string next = Checked(text);
            lock (gate)
            {
                if (fetch != null && next != token) Task.Run(() => ReplaceInTimeAsync(next));
                (token, refused) = (next, false);
            }
        }

        // Throws if one has to be fetched, and cannot be.
        public Task<string> GetAsync()
        {
            lock (gate)
                return fetch == null || (token != "" && !refused) ? Task.FromResult(token) : Next();
        }

        // Says whether another try may fare better.
        public bool OnRefused(string used)
        {
            lock (gate)
            {
                refused |= used == token;
                return fetch != null || used != token;
            }
        }

        // Under the gate.
        Task<string> Next() =>
            fetching?.IsCompleted == false ? fetching : fetching = Task.Run(FetchAsync);

        async Task ReplaceInTimeAsync(string old)
        {
            var backoff = new Backoff(LeastFetchGapMs, LongestFetchGapMs);
            await Task.Delay(TokenLife.Useful(old, DateTimeOffset.UtcNow), closing)
                .ConfigureAwait(false);
            while (true)
            {
                Task next;
                lock (gate)
                {
                    if (token != old) return;
                    next = Next();
                }
                // The old one still serves, so a failure is nobody's error yet.
                await next.Quietly().ConfigureAwait(false);
                await Task.Delay(backoff.NextMs(), closing).ConfigureAwait(false);
            }
        }

        async Task<string> FetchAsync()
        {
            double wait = Math.Max(fetchedAt + LeastFetchGapMs - SmoothClock.RealNow, 0);
            await Task.Delay(TimeSpan.FromMilliseconds(wait)).ConfigureAwait(false);
            fetchedAt = SmoothClock.RealNow;
            using var patience = new CancellationTokenSource(timeout);
            try
            {
                Set(await AskGame(patience.Token).Unless(patience.Token).ConfigureAwait(false));
                lock (gate) return token;
            }
            catch (Exception cause)
            {
                string why = patience.IsCancellationRequested ? "no answer in time" : cause.Message;
                throw new ShardException(
                    ErrorCode.Unauthenticated, $"FetchToken gave no access token ({why})", cause);
            }
        }

        Task<string> AskGame(CancellationToken cancel)
        {
            var asking = new Task<Task<string>>(() => fetch!(cancel));
            if (gameThread == null) asking.Start(TaskScheduler.Default);
            else gameThread.Post(_ => asking.RunSynchronously(TaskScheduler.Default), null);
            return asking.Unwrap();
        }

        static string Checked(string token) =>
            token.Trim().All(c => c > ' ' && c <= '~')
                ? token.Trim()
                : throw new ArgumentException("an access token is one word of printable ASCII");
    }
}
