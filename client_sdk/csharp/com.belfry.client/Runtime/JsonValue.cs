#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Belfry
{
    /// <summary>
    /// A request, a reply or a piece of content's <c>data</c>. As in protobuf's JSON, whatever is
    /// missing reads as empty, zero or false, so <c>reply["a"]["b"].Text</c> never throws.
    /// </summary>
    public sealed class JsonValue
    {
        /// <summary>What a missing field reads as.</summary>
        public static readonly JsonValue Null = new JsonValue(null);

        // Null, a bool, a string, a Numeral, a list or a dictionary.
        readonly object? value;

        /// <summary>An empty object, to fill: <c>new JsonValue { ["npcId"] = id }</c>.</summary>
        public JsonValue() : this(new Dictionary<string, JsonValue>()) { }

        JsonValue(object? value) => this.value = value;

        public bool Exists => value != null;
        public bool IsTrue => value is true;
        public string Text => value as string ?? "";

        /// <summary>A number, or text that spells one.</summary>
        public double Number =>
            double.TryParse(Digits, NumberStyles.Float, Invariant, out double number) ? number : 0;

        /// <summary>The same without any fraction, and exact to 64 bits.</summary>
        public long Whole =>
            long.TryParse(Digits, NumberStyles.Integer, Invariant, out long whole)
                ? whole
                : (long)Number;

        public IReadOnlyList<JsonValue> Items => value as JsonValue[] ?? Array.Empty<JsonValue>();

        public IEnumerable<KeyValuePair<string, JsonValue>> Fields =>
            value as Dictionary<string, JsonValue>
            ?? Enumerable.Empty<KeyValuePair<string, JsonValue>>();

        internal bool IsObject => value is Dictionary<string, JsonValue>;

        static CultureInfo Invariant => CultureInfo.InvariantCulture;
        string Digits => value is Numeral numeral ? numeral.Digits : Text;

        public JsonValue this[string name]
        {
            get => value is Dictionary<string, JsonValue> fields
                && fields.TryGetValue(name, out JsonValue? field) ? field : Null;
            set
            {
                if (!(this.value is Dictionary<string, JsonValue> fields))
                    throw new InvalidOperationException($"{this} is no object, to have \"{name}\"");
                fields[name] = value ?? Null;
            }
        }

        public static implicit operator JsonValue(string? text) => new JsonValue(text);
        public static implicit operator JsonValue(bool flag) => new JsonValue(flag);
        public static implicit operator JsonValue(long whole) =>
            FromDigits(whole.ToString(Invariant));

        // JSON has no NaN. As text it reaches the shard, which says which field was wrong.
        public static implicit operator JsonValue(double number) =>
            double.IsFinite(number)
                ? FromDigits(number.ToString("G17", Invariant))
                : new JsonValue(number.ToString(Invariant));

        public static JsonValue List(params JsonValue[] items) => List(items.AsEnumerable());

        public static JsonValue List(IEnumerable<JsonValue> items) =>
            new JsonValue(items.Select(item => item ?? Null).ToArray());

        /// <summary>Empty text, as of an NPC with no data, gives <see cref="Null"/>.</summary>
        /// <exception cref="FormatException">It is not JSON.</exception>
        public static JsonValue Parse(string json) =>
            json.Length == 0 ? Null : new JsonParser(json).ReadAll();

        /// <summary>The JSON text.</summary>
        public override string ToString() => value switch
        {
            null => "null",
            bool flag => flag ? "true" : "false",
            string text => Quoted(text),
            Numeral numeral => numeral.Digits,
            JsonValue[] items => "[" + string.Join(",", items.AsEnumerable()) + "]",
            _ => "{" + string.Join(",", Fields.Select(f => Quoted(f.Key) + ":" + f.Value)) + "}",
        };

        internal static JsonValue FromDigits(string digits) => new JsonValue(new Numeral(digits));

        static string Quoted(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char c in text)
            {
                // Escape surrogates, so that the shard rejects an unpaired one and the UTF-8
                // encoder does not silently replace it.
                if (c < ' ' || char.IsSurrogate(c))
                    quoted.Append("\\u").Append(((int)c).ToString("x4", Invariant));
                else
                    quoted.Append(c == '"' || c == '\\' ? "\\" : "").Append(c);
            }
            return quoted.Append('"').ToString();
        }

        sealed class Numeral
        {
            public Numeral(string digits) => Digits = digits;

            public string Digits { get; }
        }
    }
}
