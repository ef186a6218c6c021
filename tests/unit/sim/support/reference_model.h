#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "content/model/world.h"

namespace belfry::reference {

using base::Point;

// A reference model of one NPC, written as plainly as possible and sharing no code with the
// simulation. It has no events: it steps through every millisecond, and searches its timetable in
// each. Times are milliseconds since d1 00:00, within kDays days of it. It covers days that are all
// alike, with one plan an entry, and no scatter, seats or roads.
class ReferenceNpc {
 public:
  static constexpr int kDays = 3;

  ReferenceNpc(const content::World& world, size_t npc, int64_t now);

  void RunTo(int64_t time);
  void SetClock(int64_t time);
  void BeginTalk();
  void EndTalk();
  void Restart();

  std::string_view state() const;
  content::MarkerIndex place() const { return place_.marker; }
  std::optional<content::MarkerIndex> to() const;  // Of a walk, under way or frozen.
  content::Mode mode() const { return plan_->mode; }
  Point position() const { return position_; }

 private:
  struct Spot {
    content::MarkerIndex marker = 0;
    Point point;

    bool operator==(const Spot&) const = default;
  };

  // One entry on one day.
  struct DatedEntry {
    const content::Act* plan = nullptr;
    Spot spot;
    int64_t start = 0;
    int64_t set_off = 0;
  };

  struct Walk {
    Point from;
    Spot to;
    int64_t deadline = 0;
    int64_t normal_time = 0;  // From `from`.
    int64_t elapsed = 0;
    bool hurried = false;
  };

  const DatedEntry& LastEntry(int64_t DatedEntry::* time) const;
  int64_t WalkingTime(const Spot& last, const Point& here, const Spot& goal) const;
  int64_t SpeedPermille(const Walk& walk) const;
  int64_t Duration(const Walk& walk) const;
  bool Serves() const;
  void PassOneMillisecond();
  void Jump(int64_t time);
  void ServeOrClose();
  void StartWalk(const Spot& to, int64_t deadline, int64_t normal_time);
  void Stride(Walk& walk);
  void FollowTimetable();

  content::Tuning tuning_;
  content::Traits traits_;
  std::vector<DatedEntry> timetable_;

  int64_t now_ = 0;
  bool talking_ = false;
  Point position_;
  Spot place_;
  const content::Act* plan_ = nullptr;
  std::optional<Walk> walk_;
  bool at_plans_spot_ = false;
};

}  // namespace belfry::reference
