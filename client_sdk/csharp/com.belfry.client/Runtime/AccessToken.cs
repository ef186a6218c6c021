#nullable enable

using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    // The token that requests go with. However many are refused at once, it fetches one more.
    sealed class AccessToken
    {
        // So that a login service which fails, or gives bad tokens, is not hammered.
        const double LeastFetchGapMs = 1000;

        readonly Func<CancellationToken, Task<string>>? fetch;
        readonly TimeSpan timeout;
        readonly SynchronizationContext? gameThread = SynchronizationContext.Current;
        readonly object gate = new object();
        string token;
        bool refused;
        double fetchedAt = double.NegativeInfinity;
        Task<string>? fetching;

        public AccessToken(ClientOptions options) =>
            (fetch, timeout, token) = (options.FetchToken, options.Timeout, Checked(options.Token));

        public void Set(string next)
        {
            lock (gate) (token, refused) = (Checked(next), false);
        }

        // Throws if one has to be fetched, and cannot be.
        public Task<string> GetAsync()
        {
            lock (gate)
            {
                if (fetch == null || (token != "" && !refused)) return Task.FromResult(token);
                if (fetching == null || fetching.IsCompleted) fetching = Task.Run(FetchAsync);
                return fetching;
            }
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
