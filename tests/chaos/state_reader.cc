#include "chaos/state_reader.h"

#include <stdexcept>
#include <utility>

#include "chaos/town.h"
#include "support/eventually.h"

namespace belfry::chaos {
namespace {

ClientOptions WithLongTimeout(const std::string& address) {
  return {.address = address, .retry_for = std::chrono::minutes(1)};
}

template <typename Value>
Value Got(Result<Value> result) {
  if (!result.ok()) throw std::runtime_error("cannot inspect the shard: " + result.error().message);
  return *std::move(result);
}

}  // namespace

StateReader::StateReader(const std::string& address)
    : client_(Client::Connect(WithLongTimeout(address))), raw_client_(WithLongTimeout(address)) {}

void StateReader::SetPaused(bool paused) {
  Got(client_->director().SetClock({.paused = paused}).Wait());
}

ShardState StateReader::ReadShardState() {
  return {Got(client_->GetClock().Wait()), Got(raw_client_.ListNpcs())};
}

DirectedState StateReader::ReadDirectedState() {
  const auto [clock, npcs] = ReadShardState();
  DirectedState state{.time_ms = clock.time.time_since_epoch().count(),
                      .generation = static_cast<int64_t>(clock.generation)};
  for (const Npc& npc : npcs) state.npcs.insert(npc.id);
  for (const Order& order : Got(client_->director().ListOrders().Wait())) {
    state.orders.insert(order.id);
  }
  for (const Relationship& relationship_state : Got(client_->ListRelationships(kGuest).Wait())) {
    state.relationships[relationship_state.npc_id] = {
        static_cast<int64_t>(relationship_state.turn_count), relationship_state.feelings.trust};
  }
  return state;
}

Scene StateReader::ReadScene(const Viewpoint& viewpoint) {
  return Got(client_->GetScene(viewpoint).Wait());
}

// A stream from now begins with a bookmark at the last event.
Cursor StateReader::ReadLatestCursor() {
  const std::unique_ptr<EventStream> stream = client_->director().WatchEvents();
  const bool began = test::Eventually([&] {
    stream->Poll();
    return stream->cursor().has_value();
  });
  if (!began) throw std::runtime_error("cannot inspect the shard: no stream of events begins");
  return stream->cursor().value_or(Cursor());
}

}  // namespace belfry::chaos
