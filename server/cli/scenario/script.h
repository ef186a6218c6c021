#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "belfry/types.h"
#include "content/diagnostic.h"
#include "content/time.h"

// A scenario file, parsed. docs/scenarios.md says what each step means.
namespace belfry::cli::scenario {

struct UseWorld {
  std::string folder;
};
struct Start {
  content::WrittenTime time;
};
struct RunTo {
  content::WrittenTime time;
};
struct SetTime {
  content::WrittenTime time;
};
struct SetHour {
  double hour;
};
struct BeginTalk {
  std::string npc;
  std::string player;
};
struct EndTalk {
  std::string npc;
  std::string player;
};
struct PlacePlayer {
  std::string player;
  Point position;
};
struct Restart {};
struct Expect {
  std::string npc;
  std::optional<std::string> state;
  std::optional<std::string> place;
  std::optional<std::string> to;
  std::optional<std::string> mode;
  std::optional<Point> near;
};
struct ExpectTime {
  content::WrittenTime time;
};
struct Look {
  std::string npc;  // Empty: everyone.
};

using Action = std::variant<UseWorld, Start, RunTo, SetTime, SetHour, BeginTalk, EndTalk,
                            PlacePlayer, Restart, Expect, ExpectTime, Look>;

struct Step {
  int line;
  Action action;
};

struct Script {
  std::string file;
  std::vector<Step> steps;
  std::vector<content::Diagnostic> errors;  // One for each line that could not be read.
};

Script ParseScript(const std::string& file, std::string_view text);

}  // namespace belfry::cli::scenario
