#nullable enable

using System;
using System.Text;

namespace Belfry
{
    // Decides when to refresh a token, from its JWT claims.
    static class TokenLife
    {
        const double LongestSeconds = 24 * 3600;

        // How long to use a token before fetching the next: three quarters of what it has left.
        public static TimeSpan Useful(string token, DateTimeOffset now)
        {
            JsonValue claims = ClaimsOf(token);
            double seconds = now.ToUnixTimeMilliseconds() / 1000.0;
            double made = claims["iat"].WholeOrNull() ?? seconds;
            double expires = claims["exp"].WholeOrNull() ?? made + LongestSeconds;
            // Trust the local clock only if it is within the token's life. In case it is still
            // wrong, count at least a twentieth of that life as left.
            double left = seconds > made && seconds < expires
                ? Math.Max(expires - seconds, (expires - made) / 20)
                : expires - made;
            // Claims are in whole seconds, so up to one may be gone already.
            return TimeSpan.FromSeconds(Math.Clamp(left - 1, 0, LongestSeconds) * 3 / 4);
        }

        static JsonValue ClaimsOf(string token)
        {
            string[] parts = token.Split('.');
            if (parts.Length != 3) return JsonValue.Null;
            string base64 = parts[1].Replace('-', '+').Replace('_', '/');
            try
            {
                byte[] json =
                    Convert.FromBase64String(base64.PadRight((base64.Length + 3) / 4 * 4, '='));
                return JsonValue.Parse(Encoding.UTF8.GetString(json));
            }
            catch (FormatException)
            {
                return JsonValue.Null;
            }
        }
    }
}
