using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Belfry.Tests
{
    // The built program, paused at d1 06:00 on a free loopback port that it keeps over restarts.
    // In the starter world, Marta walks from the cottage to the bakery from 06:02 to 06:12.
    sealed class LiveShard : IDisposable
    {
        public const string Marta = "my:marta";
        public static readonly Point Cottage = new Point(-30_000, 0);
        public static readonly Point Bakery = new Point(30_000, 0);

        const string Program = "build/belfry";

        readonly string folder = Path.Combine(Path.GetTempPath(), $"belfry-test-{Guid.NewGuid()}");
        readonly string world;
        readonly string flags;
        Process process;

        public LiveShard(string world = "worlds/starter", string flags = "", bool secure = false)
        {
            Directory.CreateDirectory(folder);
            (this.world, this.flags) = (world, flags);
            if (secure)
                this.flags += $" --make-secrets --keys {folder}/keys --tls-cert {folder}/cert.pem"
                    + $" --tls-key {folder}/key.pem";
            Start();
            Admin = Connect(new ClientOptions { Token = secure ? Token("admin root") : "" });
        }

        public string Url { get; private set; } = "http://127.0.0.1:0";
        public Client Admin { get; }
        public string Certificate => File.ReadAllText($"{folder}/cert.pem");

        public static long At(int hours, int minutes) => (hours * 60L + minutes) * 60_000;

        public Client Connect(ClientOptions options)
        {
            if (File.Exists($"{folder}/cert.pem")) options.PinnedCertificatePem = Certificate;
            return new Client(Url, options);
        }

        public void Start(string moreFlags = "")
        {
            process?.Dispose();
            process = Launch(Program, $"serve {world} --paused --db {folder}/shard.db --listen 0"
                + $" --http {Url.Split("//")[1]} {flags} {moreFlags}");
            string log = "";
            while (!log.Contains(" serving "))
                log += process.StandardError.ReadLine() ?? throw new IOException($"no shard: {log}");
            process.StandardError.ReadToEndAsync();
            Url = Regex.Match(log, "HTTP on (https?://[^/]+)").Groups[1].Value;
        }

        public void Signal(string name) => Output("/bin/sh", $"-c \"kill -{name} {process.Id}\"");

        public void Kill()
        {
            if (!process.HasExited) process.Kill();
            process.WaitForExit();
        }

        public void DeleteDatabase() => Array.ForEach(Directory.GetFiles(folder, "shard.db*"), File.Delete);

        public string Token(string words) => Output(Program, $"token {words} --keys {folder}/keys");

        public Task<JsonValue> SetClock(JsonValue change) =>
            Admin.CallAsync("DirectorService/SetClock", change);

        public Task<JsonValue> RunTo(long timeMs) =>
            SetClock(new JsonValue { ["timeMs"] = timeMs, ["step"] = "STEP_RUN" });

        public int Count(string method, string field) =>
            Admin.CallAsync("AdminService/" + method).Result[field].Items.Count;

        public void Dispose()
        {
            Admin.Dispose();
            Kill();
            process.Dispose();
            Directory.Delete(folder, recursive: true);
        }

        static Process Launch(string program, string arguments)
        {
            var start = new ProcessStartInfo(program, arguments)
            {
                UseShellExecute = false,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };
            foreach (string name in start.Environment.Keys.ToList())
            {
                if (name.StartsWith("BELFRY_", StringComparison.Ordinal))
                    start.Environment.Remove(name);
            }
            return Process.Start(start);
        }

        public static string Output(string program, string arguments)
        {
            using Process command = Launch(program, arguments);
            string output = command.StandardOutput.ReadToEnd();
            command.WaitForExit();
            Check.Equal(command.ExitCode, 0, command.StandardError.ReadToEnd());
            return output;
        }
    }
}
