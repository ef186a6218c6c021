#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/btree_set.h>
#include <absl/functional/function_ref.h>
#include <utility>
#include "belfry/v1/events.pb.h"
#include "sim/simulation.h"

namespace belfry::watch {

// The latest events of this run of the shard, with revisions from 1. Events stay readable after the
// NPCs and markers that they name are removed.
// Not thread-safe: the shard's loop owns it.
class EventLog {
 public:
  // The ids that an event refers to. Those that do not apply are empty.
  struct Names {
    std::string subject;  // Or the player, in an event of an NPC.
    std::string npc_id;
    std::string driver_id;
    std::string place;
    std::string to;
    std::shared_ptr<const v1::Relationship> relationship;
  };

  EventLog(const sim::Simulation& simulation, uint64_t epoch, size_t capacity)
      : simulation_(simulation), epoch_(epoch), capacity_(capacity) {}

  // Hops are left out, unless this has been set.
  void set_records_hops(bool records_hops) { records_hops_ = records_hops; }

  void Add(const sim::Transition& transition);
  // The beginning of a talk, or its end if `end` is set.
  void AddTalk(sim::NpcIndex npc, std::string_view player, std::optional<v1::TalkEnd> end);
  void Add(v1::EventKind kind, std::string_view subject);
  void Add(v1::EventKind kind, sim::NpcIndex npc, v1::Relationship relationship);
  void AddJump(base::GameTime to);

  // Must be called before markers get other indices.
  void ResolveNames();

  // An empty log for a copy of the simulation, whose events are to follow these.
  EventLog SequelFor(const sim::Simulation& copy) const;

  // Takes the events of such a log, once the copy has become this log's simulation. It leaves out
  // those of NPCs for which `is_void` holds, but not those of another that has got the same index.
  void Append(EventLog& sequel, absl::FunctionRef<bool(sim::NpcIndex)> is_void);

  // The revisions of the events that name a player, in order.
  std::vector<uint64_t> About(const std::string& player) const;
  // Erases the player from those events, and returns their number.
  size_t Forget(const std::string& player);

  uint64_t epoch() const { return epoch_; }
  size_t capacity() const { return capacity_; }
  size_t most_npcs() const { return simulation_.roster().index_limit(); }

  // Keeps the events after `revision`, even beyond the capacity, until the next call.
  void KeepAfter(uint64_t revision);

  // It has the revisions after `forgotten`, up to and including `latest`.
  uint64_t forgotten() const { return latest_ - events_.size(); }
  uint64_t latest() const { return latest_; }

  v1::EventKind KindOf(uint64_t revision) const { return At(revision).kind; }
  bool IsHop(uint64_t revision) const { return At(revision).hop; }
  Names NamesOf(uint64_t revision) const;
  void Encode(uint64_t revision, v1::Event& out) const;

 private:
  static constexpr sim::NpcIndex kNobody = -1;

  // Most events are never read, so they store indices, which are resolved to names lazily.
  struct Event {
    base::GameTime time;
    std::unique_ptr<Names> names;  // Null while the three indices below are valid.
    sim::NpcIndex npc = kNobody;
    sim::MarkerIndex place = 0;
    sim::MarkerIndex to = nav::kNoMarker;
    v1::EventKind kind{};
    uint8_t talk_end = 0;  // A v1::TalkEnd.
    bool hop = false;
    base::Point position;
    sim::State previous_state{};
    sim::State state{};
    sim::Driver driver{};
    sim::Mode mode{};
  };

  const Event& At(uint64_t revision) const { return events_[revision - forgotten() - 1]; }
  std::string IdAt(uint64_t revision) const;
  Event& Append(Event event);
  Event& Append(v1::EventKind kind);
  Event& AppendAbout(sim::NpcIndex index, v1::EventKind kind, std::string_view player = {});
  void Trim();

  const sim::Simulation& simulation_;
  uint64_t epoch_;
  size_t capacity_;
  bool records_hops_ = false;
  std::deque<Event> events_;
  uint64_t latest_ = 0;
  uint64_t kept_after_ = UINT64_MAX;
  absl::btree_set<std::pair<sim::NpcIndex, uint64_t>> removals_;  // With their revisions.
  uint64_t resolved_up_to_ = 0;  // Every event up to this one has its names.
};

}  // namespace belfry::watch
