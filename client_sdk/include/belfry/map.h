#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "belfry/types.h"

namespace belfry {

// A day's place in the calendar.
struct Date {
  std::string season;
  int32_t day = 1;  // Of the season, from 1.
  std::string weekday;

  bool operator==(const Date&) const = default;
};

// It repeats in both directions from d1, the first day of the first season and the first weekday.
struct BELFRY_API Calendar {
  std::vector<std::string> seasons;
  int32_t days_per_season = 1;
  std::vector<std::string> weekdays;

  // Cheap enough for every frame. A calendar that no shard has filled in gives empty names.
  Date DateOf(GameTime time) const;
};

struct Seat {
  Point position;
  int32_t facing_deg = 0;
  std::vector<Mode> modes;  // Of the plans that take it.
};

struct Marker {
  std::string id;
  Point position;
  int32_t facing_deg = 0;
  std::string data_json;
  std::vector<Seat> seats;
  std::vector<std::string> animals;  // Those that the game has set, or else the content's.
  std::string zone;                  // The content's label, or empty.
  bool generated = false;            // A level made it, as the end of a door, and nobody named it.
  bool queue = false;                // Its seats are a line, front first.
};

// A way from one marker to another.
struct Road {
  std::string from;
  std::string to;
  std::vector<Point> via;
  bool one_way = false;
  bool door = false;  // It is crossed in no time, and may lead to another space.
  std::string data_json;
};

struct Map {
  std::string world_id;
  std::string data_json;
  std::vector<Marker> markers;  // In order of id.
  std::vector<Road> roads;
  Calendar calendar;
  int32_t earshot_mm = 0;  // How far away an NPC can be, outdoors, and still be present.
};

struct Room {
  struct Corner {
    int32_t x = 0;
    int32_t y = 0;
  };
  // From `low` up to, but not including, `high`.
  struct Height {
    int32_t low = 0;
    int32_t high = 0;
  };

  std::string id;
  std::string name;  // May be empty.
  std::string space;
  std::vector<Corner> outline;   // Its edge is inside.
  std::optional<Height> height;  // Unset for any.
  std::string data_json;
};

// The first of `rooms` that holds the point, which is the shard's answer too. Null outdoors.
BELFRY_API const Room* RoomAt(std::span<const Room> rooms, const Point& point);

}  // namespace belfry
