#include "belfry/view.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "area_subscription.h"
#include "looks_same.h"
#include "smooth_clock.h"

namespace belfry {

struct View::Parts {
  std::shared_ptr<Connection> connection;
  std::shared_ptr<AreaSubscription> subscription;

  std::vector<Npc> npcs;
  std::unordered_map<std::string, size_t> index_of;
  std::vector<std::string> public_flags;  // Sorted.
  SmoothClock clock;
  AreaSubscription::Status status;
  Area area;
  uint64_t area_number = 0;

  void Put(Npc npc, Changes& changes) {
    const auto [found, is_new] = index_of.try_emplace(npc.id, npcs.size());
    if (is_new) {
      changes.entered.push_back(npc);
      npcs.push_back(std::move(npc));
      return;
    }
    Npc& held = npcs[found->second];
    if (!LooksSame(held, npc)) changes.changed.push_back({held, npc});
    held = std::move(npc);
  }

  void Remove(const std::string& id, Changes& changes) {
    const auto found = index_of.find(id);
    if (found == index_of.end()) return;
    const size_t index = found->second;
    index_of[npcs.back().id] = index;
    index_of.erase(found);
    std::swap(npcs[index], npcs.back());
    changes.left.push_back(std::move(npcs.back()));
    npcs.pop_back();
  }

  void TakeFlags(std::vector<std::string> on, Changes& changes) {
    std::vector<std::string> toggled;
    std::ranges::set_symmetric_difference(public_flags, on, std::back_inserter(toggled));
    changes.flags.reserve(toggled.size());
    for (const std::string& name : toggled) {
      changes.flags.push_back({name, std::ranges::binary_search(on, name)});
    }
    public_flags = std::move(on);
  }
};

View::View(std::shared_ptr<Connection> connection, const Area& area)
    : parts_(std::make_unique<Parts>()) {
  parts_->subscription = std::make_shared<AreaSubscription>(*connection);
  parts_->connection = std::move(connection);
  Move(area);
}

View::~View() {
  parts_->connection->Post(
      [subscription = std::move(parts_->subscription)] { subscription->Close(); });
}

Changes View::Poll() {
  AreaSubscription::Inbox inbox = parts_->subscription->TakeInbox();
  const SteadyClock::time_point now = SteadyClock::now();
  Changes changes{.map_changed = inbox.map_changed, .ways_changed = inbox.ways_changed};
  changes.jumped = inbox.clock && parts_->clock.Take(*inbox.clock, now);
  if (inbox.lost_at) parts_->clock.Lose(*inbox.lost_at);
  parts_->clock.Advance(now);

  for (auto& [id, npc] : inbox.npcs) {
    if (npc) {
      parts_->Put(*std::move(npc), changes);
    } else {
      parts_->Remove(id, changes);
    }
  }
  if (inbox.public_flags) parts_->TakeFlags(*std::move(inbox.public_flags), changes);
  parts_->status = std::move(inbox.status);
  return changes;
}

void View::Move(const Area& area) {
  if (parts_->area_number > 0 && area == parts_->area) return;
  parts_->area = area;
  const AreaSubscription::NumberedArea next{ToWire(area), ++parts_->area_number};
  parts_->connection->Post(
      [subscription = parts_->subscription, next] { subscription->Watch(next); });
}

std::span<const Npc> View::npcs() const { return parts_->npcs; }

const Npc* View::Find(const std::string& id) const {
  const auto found = parts_->index_of.find(id);
  return found == parts_->index_of.end() ? nullptr : &parts_->npcs[found->second];
}

std::span<const std::string> View::public_flags() const { return parts_->public_flags; }

bool View::IsOn(std::string_view public_flag) const {
  return std::ranges::binary_search(parts_->public_flags, public_flag);
}

const Clock& View::clock() const { return parts_->clock.shown(); }

bool View::live() const { return parts_->status.live; }

bool View::moving() const { return parts_->status.area_number < parts_->area_number; }

const std::optional<Error>& View::error() const { return parts_->status.error; }

}  // namespace belfry
