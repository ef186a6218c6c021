#nullable enable

using System.Collections.Generic;
using System.Linq;

namespace Belfry
{
    /// <summary>A spot at a marker that one NPC holds at a time.</summary>
    public sealed class MarkerSeat
    {
        internal MarkerSeat(JsonValue json)
        {
            Position = Point.FromJson(json["position"]);
            FacingDeg = (int)json["facingDeg"].Whole;
            Modes = json["modes"].ListOf(mode => mode.Named<Mode>("MODE_"));
        }

        public Point Position { get; }
        public int FacingDeg { get; }

        /// <summary>Of the plans that take it.</summary>
        public IReadOnlyList<Mode> Modes { get; }
    }

    /// <summary>A named place.</summary>
    public sealed class Marker
    {
        internal Marker(JsonValue json)
        {
            Id = json["id"].Text;
            Position = Point.FromJson(json["position"]);
            FacingDeg = (int)json["facingDeg"].Whole;
            DataJson = json["dataJson"].Text;
            Animals = json["animals"].Texts();
            Zone = json["zone"].Text;
            Generated = json["generated"].IsTrue;
            Seats = json["seats"].ListOf(seat => new MarkerSeat(seat));
            Queue = json["queue"].IsTrue;
        }

        public string Id { get; }
        public Point Position { get; }
        public int FacingDeg { get; }
        public string DataJson { get; }
        public IReadOnlyList<string> Animals { get; }
        public string Zone { get; }

        /// <summary>A level made it, as the end of a door, and nobody named it.</summary>
        public bool Generated { get; }
        public IReadOnlyList<MarkerSeat> Seats { get; }

        /// <summary>Its seats are a line, front first.</summary>
        public bool Queue { get; }
    }

    /// <summary>A way from one marker to another.</summary>
    public sealed class Road
    {
        internal Road(JsonValue json)
        {
            From = json["fromMarker"].Text;
            To = json["toMarker"].Text;
            Via = json["via"].ListOf(Point.FromJson);
            OneWay = json["oneWay"].IsTrue;
            Door = json["door"].IsTrue;
            DataJson = json["dataJson"].Text;
        }

        public string From { get; }
        public string To { get; }
        public IReadOnlyList<Point> Via { get; }
        public bool OneWay { get; }

        /// <summary>It is crossed in no time, and may lead to another space.</summary>
        public bool Door { get; }
        public string DataJson { get; }
    }

    /// <summary>A world's markers, roads and calendar.</summary>
    public sealed class Map
    {
        internal Map(IReadOnlyList<JsonValue> pages)
        {
            WorldId = pages[0]["worldId"].Text;
            DataJson = pages[0]["dataJson"].Text;
            Calendar = Calendar.FromJson(pages[0]["calendar"]);
            EarshotMm = (int)pages[0]["earshotMm"].Whole;
            Markers = pages.SelectMany(p => p["markers"].ListOf(m => new Marker(m))).ToArray();
            Roads = pages.SelectMany(page => page["roads"].ListOf(r => new Road(r))).ToArray();
        }

        public string WorldId { get; }
        public string DataJson { get; }
        public Calendar Calendar { get; }

        /// <summary>How far away an NPC can be, outdoors, and still be present.</summary>
        public int EarshotMm { get; }

        /// <summary>In order of id.</summary>
        public IReadOnlyList<Marker> Markers { get; }
        public IReadOnlyList<Road> Roads { get; }
    }
}
