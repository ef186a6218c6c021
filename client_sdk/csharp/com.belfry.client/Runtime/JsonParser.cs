#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Belfry
{
    // A JSON parser. .NET Standard has none, and Unity and Godot have no such package in common.
    sealed class JsonParser
    {
        const int MaxDepth = 100;

        readonly string json;
        int at;

        public JsonParser(string json) => this.json = json;

        public JsonValue ReadAll()
        {
            JsonValue value = ReadValue(0);
            SkipAll(" \t\r\n");
            return at == json.Length ? value : throw Expected("the end");
        }

        JsonValue ReadValue(int depth)
        {
            if (depth > MaxDepth) throw Expected("less nesting");
            if (Take("{")) return ReadObject(depth + 1);
            if (Take("[")) return ReadList(depth + 1);
            if (Take("\"")) return ReadText();
            if (Take("true")) return true;
            if (Take("false")) return false;
            return Take("null") ? JsonValue.Null : ReadNumber();
        }

        JsonValue ReadObject(int depth)
        {
            var fields = new JsonValue();
            if (Take("}")) return fields;
            do
            {
                Require("\"");
                string name = ReadText();
                Require(":");
                fields[name] = ReadValue(depth);
            } while (Take(","));
            Require("}");
            return fields;
        }

        JsonValue ReadList(int depth)
        {
            var items = new List<JsonValue>();
            if (Take("]")) return JsonValue.List(items);
            do items.Add(ReadValue(depth));
            while (Take(","));
            Require("]");
            return JsonValue.List(items);
        }

        string ReadText()
        {
            var text = new StringBuilder();
            for (char c = Next(); c != '"'; c = Next()) text.Append(c == '\\' ? ReadEscape() : c);
            return text.ToString();
        }

        char ReadEscape()
        {
            char letter = Next();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            if (letter != 'u') throw Expected("an escape");
            string hex = new string(new[] { Next(), Next(), Next(), Next() });
            return int.TryParse(hex, NumberStyles.AllowHexSpecifier, null, out int code)
                ? (char)code
                : throw Expected("four hexadecimal digits");
        }

        JsonValue ReadNumber()
        {
            int start = at;
            SkipAll("0123456789+-.eE");
            string digits = json[start..at];
            return double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out _)
                ? JsonValue.FromDigits(digits)
                : throw Expected("a value");
        }

        char Next() => at < json.Length ? json[at++] : throw Expected("a closing quote");

        bool Take(string word)
        {
            SkipAll(" \t\r\n");
            if (string.CompareOrdinal(json, at, word, 0, word.Length) != 0) return false;
            at += word.Length;
            return true;
        }

        void Require(string word)
        {
            if (!Take(word)) throw Expected(word);
        }

        void SkipAll(string characters)
        {
            while (at < json.Length && characters.Contains(json[at])) at++;
        }

        FormatException Expected(string what) =>
            new FormatException($"not JSON: expected {what} at character {at}");
    }
}
