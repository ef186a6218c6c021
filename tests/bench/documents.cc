#include "bench/documents.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <fstream>

namespace belfry::bench {

void Write(const std::filesystem::path& file, const Documents& documents) {
  std::filesystem::create_directories(file.parent_path());
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(file);
  out << "[\n" << absl::StrJoin(documents, ",\n") << "\n]\n" << std::flush;
}

std::string WorldDocument(int walk_mm_per_minute) {
  return absl::StrFormat(R"({"kind": "world", "id": "bench:world", "start": "d1 04:00", )"
                         R"("walk_mm_per_minute": %d, "flags": ["rain"]}, )"
                         R"({"kind": "flag", "id": "rain", "public": true})",
                         walk_mm_per_minute);
}

std::string MarkerDocument(const std::string& id, const Point& at, const std::string& more) {
  return absl::StrFormat(R"({"kind": "marker", "id": "%s", "at_mm": [%d, %d]%s})", id, at.x, at.y,
                         more);
}

std::string RoadDocument(const std::string& from, const std::string& to, const std::string& more) {
  return absl::StrFormat(R"({"kind": "road", "from": "%s", "to": "%s"%s})", from, to, more);
}

std::string CommuterId(int number) { return absl::StrCat("bench:town0_", number); }

void AddCommuter(int number, const Commuter& commuter, Documents& documents) {
  const auto entry = [](int minute, const char* mode, const std::string& place) {
    return absl::StrFormat(R"({"minute": %d, "plans": [{"mode": "%s", "place": "%s"}]}, )", minute,
                           mode, place);
  };
  std::string entries = entry(8 * 60 + number % 30, "work", commuter.workplace);
  if (!commuter.lunch.empty()) entries += entry(12 * 60 + 30, "visit", commuter.lunch);
  documents.push_back(absl::StrFormat(R"({"kind": "routine", "id": "bench:day%d", "entries": )"
                                      R"([%s{"minute": %d, "plans": [{"mode": "home"}]}]})",
                                      number, entries, 18 * 60 + number % 30));
  documents.push_back(
      absl::StrFormat(R"({"kind": "npc", "id": "%s", "routine": "bench:day%d", "home": "%s"})",
                      CommuterId(number), number, commuter.home));
}

}  // namespace belfry::bench
