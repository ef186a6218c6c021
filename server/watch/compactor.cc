#include "watch/compactor.h"

#include <optional>
#include <type_traits>
#include <utility>

#include "content/model/person.h"

namespace belfry::watch {
namespace {

// The tables are emptied once they take this much memory.
constexpr size_t kMaxTableBytes = size_t{64} * 1024;
constexpr size_t kOverheadOfEntry = 48;

}  // namespace

void Compactor::Compact(v1::WatchResponse& message) {
  if (message.entered().empty() && message.changed().empty()) return;
  v1::CompactChanges& out = *message.mutable_compact();
  if (table_bytes_ > kMaxTableBytes) {
    markers_ = profiles_ = activities_ = Table();
    table_bytes_ = 0;
    out.set_clears_tables(true);
  }
  for (v1::WatchResponse::Entered& entered : *message.mutable_entered()) {
    Item& item = *out.add_entered();
    item.set_handle(entered.handle());
    AddNpc(*entered.mutable_npc(), item, out);
  }
  for (v1::WatchResponse::Changed& changed : *message.mutable_changed()) {
    Item& item = *out.add_changed();
    item.set_handle(changed.handle());
    changed.has_npc() ? AddNpc(*changed.mutable_npc(), item, out)
                      : AddActivity(*changed.mutable_activity(), item, out);
  }
  message.clear_entered();
  message.clear_changed();
}

template <typename Entry>
uint32_t Compactor::NumberOf(const Entry& entry, Table& table,
                             google::protobuf::RepeatedPtrField<Entry>& added) {
  std::string bytes;
  if constexpr (std::is_same_v<Entry, std::string>) {
    bytes = entry;
  } else {
    bytes = entry.SerializeAsString();
  }
  if (bytes.empty()) return 0;
  const auto [found, is_new] = table.try_emplace(std::move(bytes), table.size() + 1);
  if (is_new) {
    *added.Add() = entry;
    table_bytes_ += found->first.size() + kOverheadOfEntry;
  }
  return found->second;
}

void Compactor::AddNpc(v1::Npc& npc, Item& item, v1::CompactChanges& out) {
  AddActivity(*npc.mutable_activity(), item, out);
  npc.clear_activity();
  if (npc.name() == npc.id()) npc.clear_name();
  if (const std::optional<content::MemberId> member = content::ParseMemberId(npc.id())) {
    item.set_member(member->number);
    npc.mutable_id()->resize(member->crowd.size());
  }
  item.set_profile(NumberOf(npc, profiles_, *out.mutable_profiles()));
}

void Compactor::AddActivity(v1::Activity& activity, Item& item, v1::CompactChanges& out) {
  item.set_place(NumberOf(activity.place(), markers_, *out.mutable_markers()));
  item.set_to(NumberOf(activity.to(), markers_, *out.mutable_markers()));
  v1::Point& position = *activity.mutable_position();
  if (activity.has_walk()) {
    v1::Walk& walk = *item.mutable_legs();
    walk.Swap(activity.mutable_walk());
    position.Swap(walk.mutable_start());
    item.set_start_step_ms(walk.start_ms() - std::exchange(last_start_ms_, walk.start_ms()));
    walk.clear_start();
    walk.clear_start_ms();
  }
  item.set_facing_deg(activity.facing_deg());
  item.set_x_step_mm(position.x_mm() - std::exchange(last_point_.x, position.x_mm()));
  item.set_y_step_mm(position.y_mm() - std::exchange(last_point_.y, position.y_mm()));
  item.set_z_step_mm(position.z_mm() - std::exchange(last_point_.z, position.z_mm()));
  position.clear_x_mm();
  position.clear_y_mm();
  position.clear_z_mm();
  activity.clear_place();
  activity.clear_to();
  activity.clear_facing_deg();
  activity.clear_walk();
  item.set_activity(NumberOf(activity, activities_, *out.mutable_activities()));
}

}  // namespace belfry::watch
