#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "content/load.h"
#include "insight/check/check_world.h"
#include "unit/sim/support/bakery.h"

// A small world for the tests of CheckWorld.
namespace belfry::insight {

using Lines = std::vector<std::string>;

inline const std::string kInRain = R"("when": {"flags": ["rain"]})";

// Walks take a quarter of an hour. t:ann's entries are on the lines from 2 on, and she sleeps at
// 22:00.
struct Street {
  Lines entries;
  std::string ann;  // More fields for her, and for her routine. Each starts with a comma.
  std::string routine;
  std::string others;  // More documents, likewise.
  std::string flags = R"("rain", "fair")";

  // "LINE CODE: MESSAGE", of those with this code or else of all but the unused.
  Lines Warnings(const std::string& code = "") const {
    const std::string text =
        absl::StrCat(R"([{"kind": "routine", "id": "t:day", "home": "home")", routine,
                     R"(, "entries": [)", "\n", absl::StrJoin(entries, ",\n"),
                     entries.empty() ? "" : ",", sim::Entry("22:00", "sleep", "home"), "]},\n",
                     R"({"kind": "npc", "id": "t:ann", "routine": "t:day")", ann, "},\n",
                     R"({"kind": "world", "id": "t:street", "flags": [)", flags, R"(]},
        {"kind": "marker", "id": "home", "at_mm": [0, 0]},
        {"kind": "marker", "id": "shop", "at_mm": [9000, 0]},
        {"kind": "marker", "id": "bench", "at_mm": [0, 9000], "seats": [{}]},
        {"kind": "marker", "id": "stall", "at_mm": [9000, 9000], "when": {"weekdays": ["sat"]}})",
                     others, "]");
    const content::LoadResult loaded = content::ParseWorld({{"a.json", text}});
    if (loaded.world == nullptr) throw std::runtime_error(loaded.errors[0].ToString());
    Lines lines;
    for (const v1::Warning& each : CheckWorld(loaded.world)) {
      if (code.empty() ? each.code() == kUnused : each.code() != code) continue;
      lines.push_back(absl::StrCat(each.source().line(), " ", each.code(), ": ", each.message()));
    }
    return lines;
  }
};

inline std::string Bo(const Lines& entries) {
  return "," + sim::Routine("t:bos", entries) + "," + sim::Resident("t:bo", "t:bos");
}

}  // namespace belfry::insight
