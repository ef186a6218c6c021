#pragma once

#include <absl/strings/str_cat.h>
#include <google/protobuf/text_format.h>

#include <concepts>
#include <stdexcept>
#include <string>

#include "base/time.h"

namespace belfry::test {

// A small world, as the text of its one file. Walks take a quarter of an hour.
//
//   v:miller  mill (x = 90 m) at 08:00, well (x = 180 m) at 12:00, bed (x = 0) at 22:00, no talking
//   v:grocer  serves at the shop from 08:00, home at 18:00
//   v:hermit  never leaves the cave, which is in a space of its own
//
// `settings` are more fields for the world document, and `documents` more documents; each starts
// with a comma.
inline std::string Village(const std::string& settings = "", const std::string& documents = "") {
  return absl::StrCat(R"([{"kind": "world", "id": "v:village", "start": "d1 11:00")", settings,
                      R"(},
  {"kind": "marker", "id": "cottage", "at_mm": [0, 0]},
  {"kind": "marker", "id": "mill", "at_mm": [90000, 0], "facing_deg": 90, "data": {"sails": 4}},
  {"kind": "marker", "id": "well", "at_mm": [180000, 0]},
  {"kind": "marker", "id": "shop", "at_mm": [0, 50000]},
  {"kind": "marker", "id": "cave", "at_mm": [90000, 0], "space": "hill"},
  {"kind": "npc", "id": "v:miller", "name": "Miller", "routine": "v:milling", "data": {"hat": true}},
  {"kind": "npc", "id": "v:grocer", "name": "Grocer", "routine": "v:selling"},
  {"kind": "npc", "id": "v:hermit", "name": "Hermit", "routine": "v:hiding"},
  {"kind": "routine", "id": "v:milling", "home": "cottage", "entries": [
    {"at": "08:00", "plans": [{"mode": "work", "place": "mill"}]},
    {"at": "12:00", "plans": [{"mode": "visit", "place": "well"}]},
    {"at": "22:00", "plans": [{"mode": "sleep", "talk": "none"}]}]},
  {"kind": "routine", "id": "v:selling", "home": "cottage", "entries": [
    {"at": "08:00", "plans": [{"mode": "work", "place": "shop", "talk": "serve"}]},
    {"at": "18:00", "plans": [{"mode": "home"}]}]},
  {"kind": "routine", "id": "v:hiding", "home": "cave", "entries": [
    {"at": "00:00", "plans": [{"mode": "home"}]}]})",
                      documents, "]");
}

// Documents for `count` more NPCs with the miller's day, each with `data_bytes` of data.
inline std::string Millers(int count, size_t data_bytes = 0) {
  std::string documents;
  for (int i = 0; i < count; ++i) {
    absl::StrAppend(&documents, R"(, {"kind": "npc", "routine": "v:milling", "id": "v:m)", i,
                    R"(", "data": ")", std::string(data_bytes, 'x'), R"("})");
  }
  return documents;
}

// "11:50" on the first day, or "d2 06:00".
inline base::GameTime At(const std::string& text) {
  const std::optional<base::WrittenTime> time = base::ParseTime(text);
  if (!time) throw std::invalid_argument("no time: " + text);
  return time->On({});
}

inline int64_t Ms(const std::string& text) { return base::ToMillis(At(text)); }

// A message written in protobuf's text format, which becomes whichever message is wanted.
struct Text {
  std::string text;

  template <std::derived_from<google::protobuf::Message> Message>
  operator Message() const {  // NOLINT(google-explicit-constructor)
    Message message;
    if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
      throw std::invalid_argument("no " + message.GetTypeName() + ": " + text);
    }
    return message;
  }
};

}  // namespace belfry::test
