#include "unit/sim/support/reference_model.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace belfry::reference {
namespace {

constexpr int64_t kMinute = 60'000;
constexpr int64_t kDay = kMinute * 60 * 24;

int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

int64_t Length(const Point& a, const Point& b) {
  return std::llround(std::hypot(a.x - b.x, a.y - b.y, a.z - b.z));
}

// Rounded toward `from`.
int32_t Blend(int32_t from, int32_t to, int64_t part, int64_t whole) {
  return from + static_cast<int32_t>((to - from) * part / whole);
}

}  // namespace

ReferenceNpc::ReferenceNpc(const content::World& world, size_t npc, int64_t now)
    : tuning_(world.tuning), traits_(*world.npcs[npc].traits) {
  const content::Character& character = world.npcs[npc];
  for (int day = -kDays - 2; day <= kDays + 1; ++day) {
    for (const content::Entry& entry : world.routines[character.routine].entries) {
      const content::Plan& plan = entry.plans.front();
      const content::Place& place = plan.places.front();
      DatedEntry line{.plan = plan.act.get(), .start = day * kDay + entry.start.count()};
      line.spot.marker = place.marker.value_or(character.home.value_or(0));
      line.spot.point = world.markers[line.spot.marker].at;
      line.spot.point.x += place.offset.x;
      line.spot.point.y += place.offset.y;
      line.spot.point.z += place.offset.z;
      const DatedEntry before = timetable_.empty() ? line : timetable_.back();
      const int64_t walk = WalkingTime(before.spot, before.spot.point, line.spot);
      line.set_off = std::max(line.start - walk, before.start);
      timetable_.push_back(line);
    }
  }
  Jump(now);
}

void ReferenceNpc::RunTo(int64_t time) {
  while (now_ < time) PassOneMillisecond();
}

void ReferenceNpc::PassOneMillisecond() {
  ++now_;
  if (talking_) {
    if (Serves()) ServeOrClose();
    return;
  }
  if (walk_) Stride(*walk_);
  if (!walk_) FollowTimetable();
}

void ReferenceNpc::SetClock(int64_t time) {
  if (time < now_ || time > now_ + tuning_.skip.count()) Jump(time);
  RunTo(time);
}

void ReferenceNpc::Jump(int64_t time) {
  now_ = time;
  walk_.reset();
  if (talking_) return;
  const DatedEntry& in_force = LastEntry(&DatedEntry::start);
  plan_ = in_force.plan;
  place_ = in_force.spot;
  position_ = place_.point;
  at_plans_spot_ = true;
}

void ReferenceNpc::BeginTalk() {
  if (!talking_ && walk_) {
    walk_->normal_time -= walk_->elapsed * SpeedPermille(*walk_) / 1000;
  }
  talking_ = true;
}

void ReferenceNpc::EndTalk() {
  if (!talking_) return;
  talking_ = false;
  if (walk_) {
    const Walk frozen = *walk_;
    StartWalk(frozen.to, frozen.deadline, frozen.normal_time);
  } else {
    FollowTimetable();
  }
}

void ReferenceNpc::Restart() {
  const DatedEntry& due = LastEntry(&DatedEntry::set_off);
  if (walk_ && state() == "walking" && walk_->deadline == due.start) {
    const int64_t time_left = walk_->normal_time - walk_->elapsed;
    if (now_ + time_left <= due.start) {
      StartWalk(due.spot, due.start, time_left);
      return;
    }
  }
  talking_ = false;
  walk_.reset();
  FollowTimetable();
}

std::string_view ReferenceNpc::state() const {
  if (talking_) return "talking";
  if (!walk_) return "at_place";
  return walk_->hurried ? "hurrying" : "walking";
}

std::optional<content::MarkerIndex> ReferenceNpc::to() const {
  if (!walk_) return std::nullopt;
  return walk_->to.marker;
}

// The last entry whose start, or whose set-off time, has come.
const ReferenceNpc::DatedEntry& ReferenceNpc::LastEntry(int64_t DatedEntry::* time) const {
  for (size_t i = 1; i < timetable_.size(); ++i) {
    if (timetable_[i].*time > now_) return timetable_[i - 1];
  }
  throw std::out_of_range("the clock has left the model's days");
}

int64_t ReferenceNpc::WalkingTime(const Spot& last, const Point& here, const Spot& goal) const {
  const int64_t ahead = Length(here, goal.point);
  const int64_t travel = traits_.travel.count();
  if (traits_.walk_mm_per_minute) return DivideUp(ahead * kMinute, *traits_.walk_mm_per_minute);
  if (here != last.point) return DivideUp(travel * ahead, ahead + Length(last.point, here));
  if (last == goal) return 0;
  return last.marker == goal.marker ? std::min(travel, kMinute) : travel;
}

int64_t ReferenceNpc::SpeedPermille(const Walk& walk) const {
  return walk.hurried ? tuning_.hurry_permille : 1000;
}

int64_t ReferenceNpc::Duration(const Walk& walk) const {
  return DivideUp(walk.normal_time * 1000, SpeedPermille(walk));
}

bool ReferenceNpc::Serves() const {
  return at_plans_spot_ && plan_->talk == content::TalkPolicy::kServe;
}

// A shopkeeper keeps its talkers for as long as the due entry has it serve on the same spot.
void ReferenceNpc::ServeOrClose() {
  const DatedEntry& due = LastEntry(&DatedEntry::set_off);
  plan_ = due.plan;
  if (due.spot != place_ || !Serves()) EndTalk();
}

void ReferenceNpc::StartWalk(const Spot& to, int64_t deadline, int64_t normal_time) {
  at_plans_spot_ = false;
  walk_ = Walk{.from = position_,
               .to = to,
               .deadline = deadline,
               .normal_time = normal_time,
               .hurried = now_ + normal_time > deadline + tuning_.late_after.count()};
}

void ReferenceNpc::Stride(Walk& walk) {
  const int64_t duration = Duration(walk);
  ++walk.elapsed;
  position_.x = Blend(walk.from.x, walk.to.point.x, walk.elapsed, duration);
  position_.y = Blend(walk.from.y, walk.to.point.y, walk.elapsed, duration);
  position_.z = Blend(walk.from.z, walk.to.point.z, walk.elapsed, duration);
  if (walk.elapsed < duration) return;
  place_ = walk.to;
  walk_.reset();
}

void ReferenceNpc::FollowTimetable() {
  const DatedEntry& due = LastEntry(&DatedEntry::set_off);
  plan_ = due.plan;
  const int64_t walking_time = WalkingTime(place_, position_, due.spot);
  if (walking_time > 0) {
    StartWalk(due.spot, due.start, walking_time);
    return;
  }
  place_ = due.spot;
  position_ = due.spot.point;
  at_plans_spot_ = true;
}

}  // namespace belfry::reference
