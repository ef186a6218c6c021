using System;
using System.Linq;

namespace Belfry.Tests
{
    static class JsonTests
    {
        public static void EveryKindOfValueIsReadAndWrittenBack()
        {
            const string Text = @"{""a"":[1,-2.5e-3,true,false,null,{}],""b\""\\"":""\u000a"",""c"":[]}";
            Check.Equal(JsonValue.Parse(Text.Replace(",", " ,\r\n\t")).ToString(), Text);
            Check.Equal(JsonValue.Parse(@"""\b\f\n\r\t\/\u00e9\ud83d\udd14""").Text, "\b\f\n\r\t/é🔔");
        }

        public static void NumbersAreExactWhateverTheCulture()
        {
            JsonValue list = JsonValue.Parse(JsonValue.List(-0.1, long.MinValue + 1, "-7").ToString());
            Check.Equal(list.Items[0].Number, -0.1);
            Check.Equal(list.Items[1].Whole, long.MinValue + 1);
            Check.Equal(list.Items[2].Whole, -7);
        }

        public static void WhatIsMissingReadsAsEmpty()
        {
            JsonValue missing = JsonValue.Parse("")["a"]["b"];
            Check.Equal((missing.Exists, missing.Text, missing.Whole, missing.IsTrue), (false, "", 0, false));
            Check.Equal(missing.Items.Count + missing.Fields.Count(), 0);
            Check.Throws<InvalidOperationException>(() => missing["c"] = 1);
        }

        public static void BrokenTextIsRefused()
        {
            foreach (string text in new[]
            {
                " ", "{", "[1,]", "{\"a\"}", "{a:1}", "\"a", "\"\\x\"", "\"\\u12\"", "1 2", "-", "nul",
                "<html>", new string('[', 100_000),
            })
                Check.Holds(Check.Throws<FormatException>(() => JsonValue.Parse(text)).Message, "not JSON");
        }

        public static void AValueFromANewerShardIsUnknown()
        {
            Npc npc = Npc.FromJson(JsonValue.Parse(@"{""activity"": {""mode"": ""MODE_FLY""}}"));
            Check.Equal(npc.Mode, Mode.Unknown);
        }
    }
}
