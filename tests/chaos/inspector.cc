#include "chaos/inspector.h"

#include <stdexcept>
#include <utility>

#include "chaos/town.h"
#include "support/eventually.h"

namespace belfry::chaos {
namespace {

ClientOptions Patient(const std::string& address) {
  return {.address = address, .retry_for = std::chrono::minutes(1)};
}

template <typename Value>
Value Got(Result<Value> result) {
  if (!result.ok()) throw std::runtime_error("cannot inspect the shard: " + result.error().message);
  return *std::move(result);
}

}  // namespace

Inspector::Inspector(const std::string& address)
    : client_(Client::Connect(Patient(address))), line_(Patient(address)) {}

void Inspector::SetPaused(bool paused) {
  Got(client_->director().SetClock({.paused = paused}).Wait());
}

Truth Inspector::ReadTruth() { return {Got(client_->GetClock().Wait()), Got(line_.ListNpcs())}; }

Ledger Inspector::ReadLedger() {
  const auto [clock, npcs] = ReadTruth();
  Ledger ledger{.time_ms = clock.time.time_since_epoch().count(),
                .generation = static_cast<int64_t>(clock.generation)};
  for (const Npc& npc : npcs) ledger.npcs.insert(npc.id);
  for (const Order& order : Got(client_->director().ListOrders().Wait())) {
    ledger.orders.insert(order.id);
  }
  for (const Relationship& bond : Got(client_->ListRelationships(kGuest).Wait())) {
    ledger.bonds[bond.npc_id] = {static_cast<int64_t>(bond.turn_count), bond.feelings.trust};
  }
  return ledger;
}

Scene Inspector::ReadScene(const Viewpoint& viewpoint) {
  return Got(client_->GetScene(viewpoint).Wait());
}

// A stream from now begins with a bookmark at the last event.
Cursor Inspector::ReadLatestCursor() {
  const std::unique_ptr<EventStream> stream = client_->director().WatchEvents();
  const bool began = test::Eventually([&] {
    stream->Poll();
    return stream->cursor().has_value();
  });
  if (!began) throw std::runtime_error("cannot inspect the shard: no stream of events begins");
  return stream->cursor().value_or(Cursor());
}

}  // namespace belfry::chaos
