#include "api/handlers/relationship_handler.h"

#include <utility>
#include <vector>

#include "codec/encode.h"
#include "codec/page.h"
#include "content/model/limits.h"
#include "engine/commands/stored_request.h"

namespace belfry::api {
namespace {

using engine::Record;
using ReportRequest = v1::ReportInteractionRequest;
using ReportResponse = v1::ReportInteractionResponse;

constexpr size_t kMaxTurnTextBytes = 1000;

// A validated request, with the NPC's state as it was when the request arrived.
struct ValidatedTurn {
  engine::RelationshipContext context;
  engine::Turn turn;
  std::string interaction_data;
};

struct TurnOutcome {
  absl::StatusOr<ReportResponse> response;
  std::optional<Record> written;
};

absl::StatusOr<ValidatedTurn> ValidateTurn(const sim::Simulation& simulation,
                                           const ReportRequest& request) {
  codec::RequestReader read(simulation.world());
  const bool is_named = !request.interaction_id().empty();
  const sim::NpcIndex npc = read.Npc("npc_id", request.npc_id(), simulation);
  read.Text("player_id", request.player_id());
  const uint32_t index =
      is_named ? read.Interaction("interaction_id", request.interaction_id()) : 0;
  const auto [trust, fear, intimacy] =
      read.Feelings("amounts", request.amounts(), -content::kMaxAmount, content::kMaxAmount);
  read.Require(request.text().size() <= kMaxTurnTextBytes, "text",
               "must be at most 1,000 bytes long");
  read.Require(is_named || request.has_amounts() || !request.text().empty(), "interaction_id",
               "is required, unless amounts or text is given");
  if (!read.ok()) return read.status();

  const auto [id, adds, data] =
      is_named ? simulation.world().interactions[index] : content::Interaction();
  return ValidatedTurn{
      engine::RelationshipContext(simulation, npc),
      {id, {adds.trust + trust, adds.fear + fear, adds.intimacy + intimacy}, request.text()},
      data};
}

absl::StatusOr<ReportResponse> ReplayResponse(const store::RequestRecord& first,
                                              const ReportRequest& request) {
  if (first.request.empty()) {
    return codec::Refusal(v1::ERROR_REASON_REQUEST_ID_REUSED,
                          "this request_id was used for a player who has been erased since");
  }
  ReportResponse response;
  if (first.request == engine::ToStoredRequest(request) && response.ParseFromString(first.reply))
    return response;
  return codec::RequestIdReused();
}

// Idempotent by request id. Even an invalid request is looked up, since it may be the retry of one
// that was valid at the time.
TurnOutcome ApplyTurn(store::Players& players, const ReportRequest& request,
                      const absl::StatusOr<ValidatedTurn>& validated, int64_t now_unix_ms) {
  const std::string& id = request.request_id();
  if (const auto first = id.empty() ? std::nullopt : players.FindRequest(id)) {
    return {ReplayResponse(*first, request)};
  }
  if (!validated.ok()) return {validated.status()};

  const auto& [context, turn, interaction_data] = *validated;
  const std::string& player = request.player_id();
  const Record before = context.Toward(player, players);
  const Record after = context.After(before, turn);
  ReportResponse response;
  *response.mutable_relationship() = engine::EncodeAsSaved(after);
  *response.mutable_before() = engine::FeelingsOf(before);
  response.set_interaction_data_json(interaction_data);
  players.Put(after);
  if (!id.empty()) {
    players.PutRequest({id, engine::ToStoredRequest(request), response.SerializeAsString(), player},
                       now_unix_ms);
  }
  return {response, after};
}

}  // namespace

RelationshipHandler::RelationshipHandler(Parts parts) : parts_(std::move(parts)) {
  if (!parts_.options.model) return;
  generator_.emplace(
      *parts_.options.model, parts_.loop, parts_.store,
      [this](const Record& record) { Publish(v1::EVENT_KIND_DEMEANOUR_SET, record); });
}

void RelationshipHandler::Get(const v1::GetRelationshipRequest& request,
                              codec::Reply<v1::GetRelationshipResponse> reply) {
  codec::RequestReader read(parts_.simulation.world());
  const std::string player = read.Text("player_id", request.player_id());
  const sim::NpcIndex npc = read.Npc("npc_id", request.npc_id(), parts_.simulation);
  if (!read.ok()) return reply(read.status());

  parts_.store.Read(
      [player,
       context = engine::RelationshipContext(parts_.simulation, npc)](store::Players& players) {
        v1::GetRelationshipResponse response;
        *response.mutable_relationship() = context.Encode(context.Toward(player, players));
        return response;
      },
      std::move(reply));
}

void RelationshipHandler::List(const v1::ListRelationshipsRequest& request,
                               codec::Reply<v1::ListRelationshipsResponse> reply) {
  codec::RequestReader read(parts_.simulation.world());
  const std::string player = read.Text("player_id", request.player_id());
  codec::Page page(read, request);
  if (!read.ok()) return reply(read.status());

  parts_.store.Read(
      [player, page](store::Players& players) {
        return players.Relationships(player, page.start(), page.wanted());
      },
      [this, page,
       reply = std::move(reply)](const absl::StatusOr<std::vector<Record>>& records) mutable {
        if (!records.ok()) return reply(records.status());
        v1::ListRelationshipsResponse response;
        response.set_next_page_token(
            page.Fill(*records, &Record::npc_id, [&](const Record& record) {
              return (*response.add_relationships() = Encode(record)).ByteSizeLong();
            }));
        reply(std::move(response));
      });
}

void RelationshipHandler::Report(const ReportRequest& request, codec::Reply<ReportResponse> reply) {
  if (absl::Status id = codec::CheckText("request_id", request.request_id()); !id.ok())
    return reply(id);
  parts_.store.Write(
      [request, validated = ValidateTurn(parts_.simulation, request),
       now = parts_.options.clocks.UnixMillis()](store::Players& players) {
        return ApplyTurn(players, request, validated, now);
      },
      [this, reply = std::move(reply)](const absl::StatusOr<TurnOutcome>& outcome) {
        if (!outcome.ok()) return reply(outcome.status());
        const auto& [response, written] = *outcome;
        if (written) OnTurn(response->before(), *written);
        reply(response);
      });
}

v1::Relationship RelationshipHandler::Encode(const Record& record) const {
  const std::optional<sim::NpcIndex> npc = parts_.simulation.roster().Find(record.npc_id);
  if (!npc) return engine::EncodeAsSaved(record);
  return engine::RelationshipContext(parts_.simulation, *npc).Encode(record);
}

void RelationshipHandler::OnTurn(const v1::Feelings& before, const Record& after) {
  Publish(v1::EVENT_KIND_INTERACTED, after);
  const std::optional<sim::NpcIndex> npc = parts_.simulation.roster().Find(after.npc_id);
  if (!generator_ || !npc) return;
  v1::Npc described;
  codec::Encode(parts_.simulation, *npc, described);
  const v1::Activity& activity = described.activity();
  const bool sleeps = activity.mode() == v1::MODE_SLEEP &&
                      activity.state() == v1::NPC_STATE_AT_PLACE &&
                      activity.driver() <= v1::DRIVER_ORDER;
  if (!sleeps) generator_->Request(described, before, after);
}

// The NPC may have been removed during the commit.
void RelationshipHandler::Publish(v1::EventKind kind, const Record& record) const {
  if (const std::optional<sim::NpcIndex> npc = parts_.simulation.roster().Find(record.npc_id)) {
    parts_.events.Add(kind, *npc, engine::EncodeAsSaved(record));
  }
  parts_.on_change(record.player_id);
}

}  // namespace belfry::api
