#pragma once

#include <absl/status/status.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "belfry/v1/geometry.pb.h"
#include "belfry/v1/relationship.pb.h"
#include "belfry/v1/watch.pb.h"
#include "nav/area.h"
#include "sim/simulation.h"

namespace belfry::codec {

using Strings = google::protobuf::RepeatedPtrField<std::string>;

// Validates a request's fields and decodes them, and keeps the first error. After an error
// the values mean nothing, so read every field, then check ok(), and only then use them.
class RequestReader {
 public:
  // Gives what is wrong with some text, or nothing.
  using Rule = std::string (*)(std::string_view);

  explicit RequestReader(const sim::World& world) : world_(world) {}

  const sim::World& world() const { return world_; }
  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }

  void Refuse(const absl::Status& why) { status_.Update(why); }
  void Require(bool condition, const std::string& field, const std::string& problem);
  int64_t Between(const std::string& field, int64_t value, int64_t least, int64_t most);
  void Count(const std::string& field, size_t count, size_t least, size_t most);

  // A name chosen by the caller: short, and safe to print.
  std::string Text(const std::string& field, const std::string& text);
  std::string OptionalText(const std::string& field, const std::string& text);

  // The id of something that need not exist.
  void AnyId(const std::string& field, const std::string& id);

  // Text that content could hold.
  std::string Name(const std::string& field, const std::string& text, Rule rule);
  std::vector<std::string> Names(const std::string& field, const Strings& texts, size_t most,
                                 Rule rule);
  std::string Data(const std::string& field, const std::string& json);

  void RequireInZone(const std::string& field, sim::MarkerIndex index);

  // Things that must exist, and in this shard's zone if it has one.
  sim::NpcIndex Npc(const std::string& field, const std::string& id, const sim::Roster& roster);
  // Its error also says when one that is removed comes back.
  sim::NpcIndex Npc(const std::string& field, const std::string& id,
                    const sim::Simulation& simulation);
  sim::MarkerIndex Marker(const std::string& field, const std::string& id);
  sim::RoutineIndex Routine(const std::string& field, const std::string& id);
  uint32_t Interaction(const std::string& field, const std::string& id);
  sim::FlagIndex Flag(const std::string& field, const std::string& name);
  base::SpaceIndex Space(const std::string& field, const std::string& name);
  uint32_t OneOf(const std::string& field, const std::string& name, const char* what,
                 const std::vector<std::string>& valid);

  // From 1 to 10,000, which need not exist. Sorted, and each only once.
  std::vector<std::string> NpcIds(const std::string& field, const Strings& ids);

  base::Point Point(const std::string& field, const v1::Point& point);
  // Its space is nav::kNowhere if the world does not have it.
  base::Point PointInAnySpace(const std::string& field, const v1::Point& point);
  sim::Facing Facing(const std::string& field, int32_t degrees);
  nav::Interest Area(const std::string& field, const v1::Area& area);

  content::Feelings Feelings(const std::string& field, const v1::Feelings& feelings, int32_t least,
                             int32_t most);

  int64_t Millis(const std::string& field, int64_t ms);
  base::GameDuration Hour(double hour);
  double Rate(double rate);

 private:
  template <typename Range>
  uint32_t Known(const std::string& field, const std::string& name, const char* what,
                 std::optional<uint32_t> found, Range&& valid);
  nav::Circle Circle(const std::string& field, const v1::Circle& circle);
  nav::Box Box(const std::string& field, const v1::Box& box);

  const sim::World& world_;
  absl::Status status_;
};

// The most NPCs or markers that a request may list.
inline constexpr size_t kMaxListed = 10'000;

// Whether text chosen by the caller is short, and safe to print.
absl::Status CheckText(const std::string& field, const std::string& text);

// The name of a list's item: "order.plans[2]".
std::string Item(const std::string& field, int index);

}  // namespace belfry::codec
