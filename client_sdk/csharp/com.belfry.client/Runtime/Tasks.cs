#nullable enable

using System.Threading;
using System.Threading.Tasks;

namespace Belfry
{
    static class Tasks
    {
        // Gives up waiting for a task that may not heed its token, as Mono's reads do not.
        public static async Task<T> Unless<T>(this Task<T> task, CancellationToken cancel)
        {
            var cancelled = new TaskCompletionSource<T>(
                TaskCreationOptions.RunContinuationsAsynchronously);
            using (cancel.Register(() => cancelled.TrySetCanceled(cancel)))
            {
                Task<T> first = await Task.WhenAny(task, cancelled.Task).ConfigureAwait(false);
                if (first != task) _ = task.Quietly();
                return await first.ConfigureAwait(false);
            }
        }

        // Ends with the task, and never fails. Unity logs a failure that nobody has looked at.
        public static Task Quietly(this Task task) =>
            task.ContinueWith(ended => ended.Exception, TaskScheduler.Default);
    }
}
