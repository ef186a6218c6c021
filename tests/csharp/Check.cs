using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Belfry.Tests
{
    static class Check
    {
        public static void That(bool holds, string what)
        {
            if (!holds) throw new InvalidOperationException($"expected that {what}");
        }

        public static void Equal<T>(T actual, T expected, object where = null) =>
            That(Equals(actual, expected), $"{actual} is {expected} {where}");

        public static void Holds(string text, string part) =>
            That(text.Contains(part), $"\"{text}\" holds \"{part}\"");

        public static T Throws<T>(Func<object> act) where T : Exception
        {
            try
            {
                (act() as Task)?.GetAwaiter().GetResult();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        public static ShardException Refused(Task call, ErrorCode code, string reason)
        {
            ShardException error = Throws<ShardException>(() => call);
            Equal((error.Code, error.Reason), (code, reason), error.Message);
            return error;
        }

        public static void Eventually(string what, Func<bool> holds)
        {
            for (var waited = Stopwatch.StartNew(); !holds(); Thread.Sleep(5))
                That(waited.Elapsed < TimeSpan.FromSeconds(30), $"in the end {what}");
        }

        // Polls until it holds, and returns what each poll gave.
        public static List<Changes> Until(this View view, string what, Func<bool> holds)
        {
            var polls = new List<Changes>();
            Eventually(what, () =>
            {
                polls.Add(view.Poll());
                return holds();
            });
            return polls;
        }

        public static View Settled(this View view)
        {
            view.Until("the view has settled", () => view.Live && !view.Moving);
            return view;
        }

        public static void Until(this SceneView view, string what, Func<bool> holds) =>
            Eventually(what, () =>
            {
                view.Poll();
                return holds();
            });

        public static string Ids(this IEnumerable<Npc> npcs) =>
            string.Join(" ", npcs.Select(npc => npc.Id).OrderBy(id => id, StringComparer.Ordinal));
    }
}
