#include "faults/game_state.h"

#include "store/sqlite.h"

namespace belfry::faults {

GameState ReadGameState(test::Rig& rig) {
  const api::QueryHandler& queries = rig.shard().queries();
  const v1::Clock clock = rig.Clock();
  GameState state = {{"jumps", clock.generation()},
                     {"paused", clock.paused() ? 1 : 0},
                     {"rate", static_cast<int64_t>(clock.rate())}};
  const v1::ListFlagsResponse flags = queries.ListFlags({}).value();
  for (const v1::Flag& flag : flags.flags()) state["flag " + flag.name()] = flag.on() ? 1 : 0;
  const v1::ListOrdersResponse orders = queries.ListOrders({}).value();
  for (const v1::Order& order : orders.orders()) state["order " + order.id()] = order.priority();
  const v1::ListRaidsResponse raids = queries.ListRaids({}).value();
  for (const v1::Raid& raid : raids.raids())
    state["raid " + raid.id()] = raid.until_ms() - kFarOffMs;
  const v1::GetMapResponse map = queries.GetMap({}).value();
  for (const v1::Marker& marker : map.markers())
    state["animals " + marker.id()] = marker.animals_size();
  for (const v1::Npc& npc : rig.Everyone()) state["npc " + npc.id()] = 1;
  for (const std::string player : kPlayers) {
    const auto pair = rig.Await(rig.shard().relationships(), &api::RelationshipHandler::Get,
                                "player_id: '" + player + "' npc_id: '" + kRelationshipNpc + "'");
    Require(pair.ok(), "a relationship cannot be read: ", pair.status().ToString());
    state["turns " + player] = static_cast<int64_t>(pair->relationship().turn_count());
  }
  return state;
}

void RequireIntegrity(const std::string& database) {
  try {
    store::Connection connection(database);
    connection.Execute("PRAGMA locking_mode = EXCLUSIVE");
    store::Statement check(connection, "PRAGMA integrity_check");
    check.Step();
    Require(check.Bytes(0) == "ok", "integrity_check says: ", std::string(check.Bytes(0)));
  } catch (const store::SqliteError& error) {
    throw Violation(absl::StrCat("integrity_check fails: ", error.what()));
  }
}

}  // namespace belfry::faults
