#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/time.h"
#include "belfry/director.h"
#include "cli/parse/directions.h"
#include "cli/scenario/facts.h"
#include "content/model/diagnostic.h"

// A scenario file, parsed. docs/scenarios.md says what each step means.
namespace belfry::cli::scenario {

// The status of a talk or control lease that has not ended.
inline constexpr const char* kActive = "on";

struct UseWorld {
  std::filesystem::path folder;
};
struct Start {
  base::WrittenTime time;
};
struct RunTo {
  base::WrittenTime time;
};
struct SetTime {
  base::WrittenTime time;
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
struct Restart {
  std::optional<std::filesystem::path> folder;
};
struct Reload {
  std::optional<std::filesystem::path> folder;
};
struct SetAnimals {
  std::string marker;
  std::vector<std::string> animals;
};
struct ResetAnimals {
  std::string marker;
};
struct GiveOrder {
  Undated<Order> order;
};
struct CancelOrder {
  std::string id;  // Empty: the last one given.
};
struct StartRaid {
  Undated<Raid> raid;
};
struct EndRaid {
  std::string id;  // Empty: the last one started.
};
struct Move {
  std::string npc;
  Pose to;
};
struct Release {
  std::string npc;
};
struct Remove {
  Undated<Removal> removal;
};
struct Expect {
  std::string npc;
  std::vector<Fact> facts;
};
struct ExpectAbsent {
  std::string npc;
};
struct ExpectTalk {
  std::string npc;
  std::string player;
  std::string status;
};
struct ExpectControl {
  std::string npc;
  std::string status;
};
struct ExpectScene {
  std::string player;
  std::vector<std::string> npcs;
};
struct ExpectRelationship {
  std::string npc;
  std::string player;
  std::vector<RelationshipFact> facts;
};
struct ExpectFlag {
  Flag flag;
  std::vector<FlagFact> facts;
};
struct ExpectPublicFlags {
  std::vector<std::string> on;
};
struct ExpectTime {
  base::WrittenTime time;
};
struct Look {
  std::string npc;  // Empty: everyone.
};

using Action =
    std::variant<UseWorld, Start, RunTo, SetTime, SetHour, BeginTalk, EndTalk, PlacePlayer, Restart,
                 Reload, FlagChange, SetAnimals, ResetAnimals, GiveOrder, CancelOrder, StartRaid,
                 EndRaid, ControlRequest, Move, Release, Newcomer, Remove, Interaction, Expect,
                 ExpectAbsent, ExpectTalk, ExpectControl, ExpectScene, ExpectRelationship,
                 ExpectFlag, ExpectPublicFlags, ExpectTime, Look>;

struct Step {
  int line;
  Action action;
  std::string refusal;  // The reason for which the shard should refuse it, or empty.
};

struct Script {
  std::string file;
  std::vector<Step> steps;
  std::vector<content::Diagnostic> errors;  // One for each line that could not be read.
  std::vector<content::Diagnostic> warnings;
};

Script ParseScript(const std::string& file, std::string_view text);

}  // namespace belfry::cli::scenario
