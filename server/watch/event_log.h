#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "belfry/v1/events.pb.h"
#include "sim/simulation.h"
#include "sim/talk_locks.h"

namespace belfry::watch {

// The latest events of this run of the shard, numbered from 1. They hold ids, not indices, so they
// outlast the NPCs and markers that they name. Not thread-safe: the shard's loop owns it.
class EventLog {
 public:
  struct Event {
    sim::GameTime time;
    v1::EventKind kind{};
    std::string subject;  // Or the player, for a talk.
    v1::TalkEnd talk_end{};

    std::string npc_id;  // If this is empty, the rest means nothing.
    std::string driver_id;
    std::string place;
    std::string to;
    sim::Point position;
    sim::State previous_state{};
    sim::State state{};
    sim::Driver driver{};
    sim::Mode mode{};
  };

  EventLog(const sim::Simulation& simulation, uint64_t epoch, size_t capacity)
      : simulation_(simulation), epoch_(epoch), capacity_(capacity) {}

  void Add(const sim::Transition& transition);
  void Add(const sim::Talk& talk);
  void Add(v1::EventKind kind, std::string_view subject = {});
  void AddJump(sim::GameTime to);

  uint64_t epoch() const { return epoch_; }
  size_t capacity() const { return capacity_; }

  // It has the revisions after `forgotten`, up to and including `latest`.
  uint64_t forgotten() const { return latest_ - ring_.size(); }
  uint64_t latest() const { return latest_; }

  const Event& At(uint64_t revision) const { return ring_[(revision - 1) % capacity_]; }
  void Describe(uint64_t revision, v1::Event& out) const;

 private:
  Event& Append(v1::EventKind kind, std::string_view subject);
  void Portray(sim::NpcIndex index, Event& event) const;

  const sim::Simulation& simulation_;
  uint64_t epoch_;
  size_t capacity_;
  std::vector<Event> ring_;
  uint64_t latest_ = 0;
};

}  // namespace belfry::watch
