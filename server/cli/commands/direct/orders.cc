#include <absl/strings/str_join.h>

#include <variant>

#include "base/time.h"
#include "cli/client/remote.h"
#include "cli/client/request_id.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/directions.h"

namespace belfry::cli {
namespace {

// As `order give` takes them, with only the keys that say where.
std::string PlansToText(const Order& order) {
  return absl::StrJoin(order.plans, " else ", [](std::string* words, const Plan& plan) {
    *words += NameOf(plan.mode);
    for (const Place& place : plan.places) *words += " " + place.marker;
    for (const Place& place : plan.any_of) {
      *words += (&place == plan.any_of.data() ? " any-of=" : ",") + place.marker;
    }
    if (!plan.room.empty()) *words += " room=" + plan.room;
    if (!plan.leader_id.empty()) *words += " " + plan.leader_id;
  });
}

}  // namespace

Exit ListOrders(const ClientFlags& client, const std::string& npc) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<std::vector<Order>> orders = shard->director().ListOrders(npc).Wait();
  if (!orders.ok()) return Fail(client, orders.error());

  Table table = {{"ID", "NPCS", "PLANS", "START", "UNTIL", "PRIORITY", "PACE"}};
  for (const Order& order : *orders) {
    table.push_back({order.id, ToShortText(order.npc_ids), PlansToText(order),
                     order.start ? base::FormatTime(*order.start) : "-", ToText(order.expiry),
                     std::to_string(order.priority), order.hurry ? "hurry" : "walk"});
  }
  PrintResult(client, Object({{"orders", ToJson(*orders)}}), table);
  for (const Order& order : *orders) WarnOf(client, order.id, order.problems);
  return Exit::kOk;
}

Exit GiveOrder(const ClientFlags& client, const std::vector<std::string>& words) {
  const Undated<Order> written = ReadOrder(words);
  const std::unique_ptr<Client> shard = ConnectWithLongTimeout(client.server);
  const Result<Clock> clock = shard->GetClock().Wait();
  if (!clock.ok()) return Fail(client, clock.error());
  const DatedRequest request = DateRequest(client.request_id, clock->time);
  const Result<Order> order =
      shard->director().GiveOrder(written(request.today), request.id).Wait();
  if (!order.ok()) return Fail(client, order.error());
  const std::string until =
      std::holds_alternative<GameTime>(order->expiry) ? ToText(order->expiry) : "it is cancelled";
  PrintResult(client, Object({{"order", ToJson(*order)}, {"replaced", order->replaced}}),
              "gave order " + order->id + " to " + ToShortText(order->npc_ids) + ": " +
                  PlansToText(*order) + ", until " + until +
                  (order->replaced ? ", replacing the order that had this id" : ""));
  WarnOf(client, order->id, order->problems);
  return Exit::kOk;
}

Exit CancelOrder(const ClientFlags& client, const std::string& id) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Done> done = shard->director().CancelOrder(id, client.request_id).Wait();
  if (!done.ok()) return Fail(client, done.error());
  return PrintResult(client, Object({{"cancelled", id}}), "cancelled order " + id);
}

}  // namespace belfry::cli
