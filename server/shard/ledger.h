#pragma once

#include <absl/container/btree_map.h>
#include <absl/status/statusor.h>

#include <ranges>
#include <string>
#include <vector>

#include "sim/directions.h"
#include "store/records.h"

namespace belfry::shard {

// What the game has set, exactly as the database has it. It goes by ids, so it loses nothing when
// the content changes.
class Ledger {
 public:
  using Kind = store::DirectionKind;
  using Record = store::DirectionRecord;

  // Fails if a record cannot be read.
  static absl::StatusOr<Ledger> Read(const std::vector<Record>& records);

  const Record* Find(Kind kind, const std::string& id) const;
  size_t Count(Kind kind) const;

  // Those of one kind, in order of id, from `first_id` on.
  auto From(Kind kind, const std::string& first_id) const {
    return std::ranges::subrange(records_.lower_bound({kind, first_id}), records_.end()) |
           std::views::values |
           std::views::take_while([kind](const Record& record) { return record.key.kind == kind; });
  }

  void Apply(const store::Edits& edits);

  // These remove and return an order or raid that has expired, and all that have by `now`.
  Record TakeExpired(const std::string& id, sim::Serial serial);
  std::vector<Record> TakeExpired(sim::GameTime now);

  // In terms of `world`. What does not fit it lies dormant, and adds a warning.
  sim::Directions Compile(const sim::World& world, std::vector<std::string>& warnings) const;

 private:
  absl::btree_map<store::DirectionKey, Record> records_;
};

// The message that a record holds.
template <typename Message>
Message BodyOf(const Ledger::Record& record) {
  Message message;
  message.ParseFromString(record.body);
  return message;
}

}  // namespace belfry::shard
