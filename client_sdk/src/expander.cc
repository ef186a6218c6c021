#include "expander.h"

namespace belfry {
namespace {

template <typename Entry>
Entry EntryNumbered(uint32_t number, const std::vector<Entry>& table) {
  return number >= 1 && number <= table.size() ? table[number - 1] : Entry();
}

}  // namespace

v1::WatchResponse Expander::Expand(v1::WatchResponse message) {
  const v1::CompactChanges& compact = message.compact();
  const auto extend = [&](auto& table, const auto& added) {
    if (compact.clears_tables()) table.clear();
    table.insert(table.end(), added.begin(), added.end());
  };
  extend(markers_, compact.markers());
  extend(profiles_, compact.profiles());
  extend(activities_, compact.activities());
  for (const Item& item : compact.entered()) {
    v1::WatchResponse::Entered& entered = *message.add_entered();
    entered.set_handle(item.handle());
    *entered.mutable_npc() = NpcOf(item);
  }
  for (const Item& item : compact.changed()) {
    v1::WatchResponse::Changed& changed = *message.add_changed();
    changed.set_handle(item.handle());
    if (item.profile() != 0) {
      *changed.mutable_npc() = NpcOf(item);
    } else {
      *changed.mutable_activity() = ActivityOf(item);
    }
  }
  message.clear_compact();
  return message;
}

v1::Npc Expander::NpcOf(const Item& item) {
  v1::Npc npc = EntryNumbered(item.profile(), profiles_);
  if (item.member() != 0) npc.set_id(npc.id() + "_" + std::to_string(item.member()));
  if (npc.name().empty()) npc.set_name(npc.id());
  *npc.mutable_activity() = ActivityOf(item);
  return npc;
}

v1::Activity Expander::ActivityOf(const Item& item) {
  v1::Activity activity = EntryNumbered(item.activity(), activities_);
  activity.set_place(EntryNumbered(item.place(), markers_));
  activity.set_to(EntryNumbered(item.to(), markers_));
  activity.set_facing_deg(item.facing_deg());
  point_.set_x_mm(point_.x_mm() + item.x_step_mm());
  point_.set_y_mm(point_.y_mm() + item.y_step_mm());
  point_.set_z_mm(point_.z_mm() + item.z_step_mm());
  activity.mutable_position()->MergeFrom(point_);
  if (!item.has_legs()) return activity;
  v1::Walk& walk = *activity.mutable_walk() = item.legs();
  walk.set_start_ms(start_ms_ += item.start_step_ms());
  *walk.mutable_start() = activity.position();
  return activity;
}

}  // namespace belfry
