#pragma once

#include <absl/status/status.h>

#include <string>

#include "belfry/v1/geometry.pb.h"
#include "belfry/v1/watch.pb.h"
#include "sim/types.h"
#include "watch/watcher.h"

namespace belfry::shard {

// Reads a request's fields into the simulation's types, and keeps the first fault. After a fault
// the values mean nothing, so read every field, then check ok(), and only then use them.
class Arguments {
 public:
  explicit Arguments(const sim::World& world) : world_(world) {}

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }

  void Require(bool condition, const std::string& field, const std::string& problem);

  // A name chosen by the caller: short, and safe to print.
  std::string Text(const std::string& field, const std::string& text);
  std::string OptionalText(const std::string& field, const std::string& text);

  sim::NpcIndex Npc(const std::string& field, const std::string& id);
  sim::MarkerIndex Marker(const std::string& field, const std::string& id);
  sim::Point Point(const std::string& field, const v1::Point& point);
  watch::Area Area(const v1::Area& area);
  watch::WatchOptions Watch(const v1::WatchRequest& request);

  int64_t Millis(const std::string& field, int64_t ms);
  sim::GameDuration Hour(double hour);
  double Rate(double rate);

  int PageSize(int32_t size);
  // The key at which the page starts, as given to PageToken. Empty for the first.
  std::string PageStart(const std::string& token);

 private:
  sim::Point PointInAnySpace(const std::string& field, const v1::Point& point);
  watch::Circle Circle(const v1::Circle& circle);
  sim::Box Box(const v1::Box& box);
  watch::NamedNpcs NamedNpcs(const v1::Area::Npcs& npcs);

  const sim::World& world_;
  absl::Status status_;
};

std::string PageToken(const std::string& start);

}  // namespace belfry::shard
