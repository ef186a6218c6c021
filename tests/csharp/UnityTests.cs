using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using UnityEngine;
using static Belfry.Tests.LiveShard;

namespace Belfry.Tests
{
    static class UnityTests
    {
        const string Package = "client_sdk/csharp/com.belfry.client";

        // Unity passes over a file of a git package that has none.
        public static void EveryFileOfThePackageHasAMetaFileWithAGuidOfItsOwn()
        {
            var files = Directory.GetFileSystemEntries(Package, "*", SearchOption.AllDirectories)
                .Where(path => !path.Contains('~'))
                .ToLookup(path => Path.GetExtension(path) == ".meta");
            Check.Equal(
                string.Join(" ", files[true].OrderBy(path => path)),
                string.Join(" ", files[false].Select(path => path + ".meta").OrderBy(path => path)));
            var guids = files[true].Select(path => Regex.Match(File.ReadAllText(path), "guid: [0-9a-f]{32}\n").Value);
            Check.Equal(guids.Where(guid => guid != "").Distinct().Count(), files[true].Count());
        }

        public static void ThePackageAndTheLibraryHaveTheProjectsVersion()
        {
            string version = Regex.Match(File.ReadAllText("CMakeLists.txt"), @"belfry VERSION (\S+)").Groups[1].Value;
            Check.Equal(JsonValue.Parse(File.ReadAllText($"{Package}/package.json"))["version"].Text, version);
            Check.Equal(typeof(Client).Assembly.GetName().Version.ToString(3), version);
        }

        public static async Task TheSampleDrawsThoseAroundThePlayer()
        {
            using var shard = new LiveShard();
            await shard.RunTo(At(6, 3));
            var town = new Town { url = shard.Url };
            void Send(string message) =>
                typeof(Town).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(town, null);
            void DrawUntil(int bodies) => Check.Eventually($"{bodies} are drawn", () =>
            {
                Send("Update");
                return GameObject.All.Count == bodies;
            });

            Send("OnEnable");
            DrawUntil(3);
            Transform marta = GameObject.All.Single(body => body.name == "Marta Crumb").transform;
            Check.Equal((marta.position.x, marta.position.z, marta.rotation.eulerAngles.y), (-24, 0, 90));
            town.transform.position = new Vector3(0, 0, 100);
            DrawUntil(1);
            Check.Equal((GameObject.All[0].name, GameObject.All[0].transform.position.z), ("Osric Toll", 24));
            Send("OnDisable");
            Check.Equal(GameObject.All.Count, 0);
        }
    }
}
