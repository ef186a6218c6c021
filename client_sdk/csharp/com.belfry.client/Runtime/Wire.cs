#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;

namespace Belfry
{
    // Reads the API's lists and enumerations.
    static class Wire
    {
        public static IReadOnlyList<T> ListOf<T>(this JsonValue list, Func<JsonValue, T> read) =>
            list.Items.Select(read).ToArray();

        public static IReadOnlyList<string> Texts(this JsonValue list) =>
            list.ListOf(item => item.Text);

        public static JsonValue ToJson(this IEnumerable<string> texts) =>
            JsonValue.List(texts.Select(text => (JsonValue)text));

        public static long? WholeOrNull(this JsonValue number) =>
            number.Exists ? number.Whole : (long?)null;

        // Converts "NPC_STATE_AT_PLACE" to AtPlace, and a name newer than this client to Unknown.
        public static T Named<T>(this JsonValue name, string prefix) where T : struct, Enum
        {
            string word = name.Text.Replace(prefix, "").Replace("_", "");
            return Enum.TryParse(word, ignoreCase: true, out T value) ? value : default;
        }
    }
}
