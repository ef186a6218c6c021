#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "belfry/types.h"

// The content documents that the benchmark's worlds share. `more` is further fields, each after a
// comma.
namespace belfry::bench {

using Documents = std::vector<std::string>;

void Write(const std::filesystem::path& file, const Documents& documents);

std::string WorldDocument(int walk_mm_per_minute);
std::string MarkerDocument(const std::string& id, const Point& at, const std::string& more = "");
std::string RoadDocument(const std::string& from, const std::string& to,
                         const std::string& more = "");

// An NPC with a routine of its own, whose work begins at about 8:00 and ends at about 18:00.
struct Commuter {
  std::string home;
  std::string workplace;
  std::string lunch;  // Where it is from 12:30 on. If empty, it stays at work.
};

std::string CommuterId(int number);
void AddCommuter(int number, const Commuter& commuter, Documents& documents);

}  // namespace belfry::bench
