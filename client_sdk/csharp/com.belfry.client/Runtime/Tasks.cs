#nullable enable

using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    // Extension methods for tasks.
    static class Tasks
    {
        // Stops waiting on cancellation, even if the task ignores its token, as Mono's reads do.
        public static async Task<T> OrCancel<T>(this Task<T> task, CancellationToken cancel)
        {
            var cancelled = new TaskCompletionSource<T>(
                TaskCreationOptions.RunContinuationsAsynchronously);
            using (cancel.Register(() => cancelled.TrySetCanceled(cancel)))
            {
                Task<T> first = await Task.WhenAny(task, cancelled.Task).ConfigureAwait(false);
                if (first != task) _ = task.IgnoreFailure();
                return await first.ConfigureAwait(false);
            }
        }

        // Completes with the task, and swallows its exception. Unity logs unobserved exceptions.
        public static Task IgnoreFailure(this Task task) =>
            task.ContinueWith(ended => ended.Exception, TaskScheduler.Default);
    }
}
