#pragma once

#include <absl/container/btree_map.h>
#include <absl/status/statusor.h>

#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "sim/state/directions.h"
#include "store/records.h"

namespace belfry::engine {

// The in-memory copy of the stored directions: the flags, animals, orders, raids, and spawned and
// removed NPCs that the game has set. It refers to content by id, so a reload loses nothing.
class DirectionTable {
 public:
  using Kind = store::DirectionKind;
  using Record = store::DirectionRecord;

  // Fails if a record cannot be read.
  static absl::StatusOr<DirectionTable> Read(const std::vector<Record>& records);

  const Record* Find(Kind kind, const std::string& id) const;
  size_t Count(Kind kind) const;

  // Unset if the game has not set the flag.
  std::optional<bool> FlagSetting(const std::string& name) const;

  // Those of one kind, in order of id, from `first_id` on.
  auto From(Kind kind, const std::string& first_id) const {
    return std::ranges::subrange(records_.lower_bound({kind, first_id}), records_.end()) |
           std::views::values |
           std::views::take_while([kind](const Record& record) { return record.key.kind == kind; });
  }

  void Apply(const store::Edits& edits);

  // These remove and return an order or raid that has expired, a removal that has, and all of those
  // that have by `now`.
  Record TakeExpired(const std::string& id, sim::Serial serial);
  Record TakeRemoval(const std::string& npc_id);
  std::vector<Record> TakeExpired(base::GameTime now);

  // Resolves ids to `world`'s indices. A record that is invalid in `world` lies dormant (it is kept
  // but has no effect) and adds a warning.
  sim::Directions Compile(const sim::World& world, std::vector<std::string>& warnings) const;

 private:
  absl::btree_map<store::DirectionKey, Record> records_;
};

inline bool IsSetOn(const DirectionTable::Record& flag) { return flag.body != store::kFlagOffBody; }

// The message that a record holds.
template <typename Message>
Message BodyOf(const DirectionTable::Record& record) {
  Message message;
  message.ParseFromString(record.body);
  return message;
}

}  // namespace belfry::engine
