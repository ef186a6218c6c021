using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace Belfry.Tests
{
    // Runs each public static method of each class named *Tests, or those whose names hold the
    // argument, from the project's root. No test framework serves both .NET and Debian's Mono.
    static class Runner
    {
        static int Main(string[] args)
        {
            // Players' machines write numbers in their own ways.
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            culture.NumberFormat.NegativeSign = "\u2212";
            CultureInfo.DefaultThreadCurrentCulture = culture;

            var tests = typeof(Runner).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => args.All(NameOf(test).Contains))
                .ToList();
            int passed = tests.Count(Passes);
            Console.WriteLine($"{passed} passed, {tests.Count - passed} failed");
            return passed > 0 && passed == tests.Count ? 0 : 1;
        }

        static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        static bool Passes(MethodInfo test)
        {
            try
            {
                Task run = Task.Run(() => test.Invoke(null, null) as Task ?? Task.CompletedTask);
                Check.That(run.Wait(TimeSpan.FromMinutes(2)), "the test ends");
                Console.WriteLine($"ok {NameOf(test)}");
                return true;
            }
            catch (Exception error)
            {
                Console.WriteLine($"FAILED {NameOf(test)}\n{error.InnerException ?? error}");
                return false;
            }
        }
    }
}
