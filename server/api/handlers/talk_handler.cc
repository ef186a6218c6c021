#include "api/handlers/talk_handler.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "codec/encode.h"
#include "codec/errors.h"
#include "codec/page.h"
#include "engine/leases/encode_leases.h"
#include "engine/leases/lease_token.h"
#include "sim/lookahead.h"
#include "social/presence.h"

namespace belfry::api {
namespace {

constexpr size_t kMaxStoredBreaks = 10'000;

std::string LocationInWords(const sim::World& world, const base::Point& point) {
  if (const content::Room* room = world.rooms.At(point)) return "in the room " + room->id;
  return point.space == 0 ? "outdoors" : "in the space " + world.spaces[point.space];
}

}  // namespace

template <typename Response>
absl::StatusOr<Response> TalkHandler::ResponseFor(const std::string& token,
                                                  const engine::Talk* talk) const {
  codec::RequestReader read(simulation_.world());
  read.Text("token", token);
  if (!read.ok()) return read.status();
  Response response;
  if (talk != nullptr) {
    *response.mutable_talk() = Encode(*talk);
  } else if (engine::IsFromEarlierRun(token, epoch_)) {
    response.mutable_talk()->set_token(token);
    response.mutable_talk()->set_end(v1::TALK_END_SHARD_RESTARTED);
  } else {
    return codec::Refusal(v1::ERROR_REASON_UNKNOWN_TALK,
                          "no talk has this token, or it ended long ago");
  }
  return response;
}

// The live talks of the request's NPC and player, where it names them.
template <typename Request>
std::vector<const engine::Talk*> TalkHandler::Matching(const Request& request,
                                                       codec::RequestReader& read) const {
  const bool any_npc = request.npc_id().empty();
  const sim::NpcIndex npc = any_npc ? 0 : read.Npc("npc_id", request.npc_id(), simulation_);
  const std::string player = read.OptionalText("player_id", request.player_id());
  std::vector<const engine::Talk*> talks = locks_.Live();
  std::erase_if(talks, [&](const engine::Talk* talk) {
    return (!any_npc && talk->npc != npc) || (!player.empty() && talk->player != player);
  });
  return talks;
}

absl::StatusOr<v1::BeginTalkResponse> TalkHandler::Begin(const v1::BeginTalkRequest& request,
                                                         size_t most_talks) {
  codec::RequestReader read(simulation_.world());
  const engine::Talk wanted{
      .token = engine::NewToken(epoch_),
      .request_id = read.OptionalText("request_id", request.request_id()),
      .player = read.Text("player_id", request.player_id()),
      .npc = read.Npc("npc_id", request.npc_id(), simulation_),
      .player_at = read.Point("player_position", request.player_position()),
  };
  // One that is away is nowhere, so the locks refuse it wherever the player is.
  const bool is_away = read.ok() && simulation_.npc(wanted.npc).away();
  read.Require(is_away || request.has_player_position(), "player_position", "is required");
  if (!read.ok()) return read.status();

  absl::Status allowed = is_away ? absl::OkStatus() : CheckPresence(wanted);
  if (locks_.CountElsewhere(wanted.player, wanted.npc) >= most_talks) {
    allowed.Update(codec::Refusal(
        v1::ERROR_REASON_TOO_MANY_TALKS,
        absl::StrCat("a player may have at most ", most_talks, " talks at once; end one first")));
  }
  if (!allowed.ok() && !locks_.IsRetry(wanted, clock_.Now())) return allowed;
  const auto outcome = locks_.Begin(wanted, clock_.Now());
  if (const auto* refusal = std::get_if<engine::TalkRefusal>(&outcome)) {
    return Encode(*refusal, wanted.npc);
  }
  v1::BeginTalkResponse response;
  *response.mutable_talk() = Encode(*std::get<const engine::Talk*>(outcome));
  return response;
}

absl::StatusOr<v1::RenewTalkResponse> TalkHandler::Renew(const v1::RenewTalkRequest& request) {
  const std::string& token = request.token();
  return ResponseFor<v1::RenewTalkResponse>(token, locks_.Renew(token, clock_.Now()));
}

absl::StatusOr<v1::EndTalkResponse> TalkHandler::End(const v1::EndTalkRequest& request) {
  const std::string& token = request.token();
  return ResponseFor<v1::EndTalkResponse>(
      token, locks_.End(token, engine::TalkEnd::kReleased, clock_.Now()));
}

absl::StatusOr<v1::BreakTalkResponse> TalkHandler::Break(const v1::BreakTalkRequest& request) {
  const std::string& token = request.token();
  return ResponseFor<v1::BreakTalkResponse>(
      token, locks_.End(token, engine::TalkEnd::kBroken, clock_.Now()));
}

absl::StatusOr<v1::BreakTalksResponse> TalkHandler::BreakAll(const v1::BreakTalksRequest& request) {
  codec::RequestReader read(simulation_.world());
  const std::string id = read.OptionalText("request_id", request.request_id());
  read.Require(!request.npc_id().empty() || !request.player_id().empty(), "npc_id",
               "is required, unless player_id is given");
  const std::vector<const engine::Talk*> talks = Matching(request, read);
  if (!read.ok()) return read.status();
  const size_t hash = std::hash<std::string>()(request.SerializeAsString());
  if (const auto earlier = stored_breaks_.find(id); earlier != stored_breaks_.end()) {
    if (earlier->second.request_hash == hash) return earlier->second.response;
    return codec::RequestIdReused();
  }

  v1::BreakTalksResponse response;
  response.set_broken_count(static_cast<uint32_t>(talks.size()));
  for (const engine::Talk* talk : talks) {
    locks_.End(talk->token, engine::TalkEnd::kBroken, clock_.Now());
  }
  if (id.empty()) return response;
  stored_breaks_[id] = {hash, response};
  stored_break_ids_.push_back(id);
  if (stored_break_ids_.size() > kMaxStoredBreaks) {
    stored_breaks_.erase(stored_break_ids_.front());
    stored_break_ids_.pop_front();
  }
  return response;
}

absl::StatusOr<v1::ListTalksResponse> TalkHandler::List(const v1::ListTalksRequest& request) const {
  codec::RequestReader read(simulation_.world());
  codec::Page page(read, request);
  std::vector<const engine::Talk*> talks = Matching(request, read);
  if (!read.ok()) return read.status();

  std::erase_if(talks, [&](const engine::Talk* talk) { return talk->token < page.start(); });
  std::ranges::sort(talks, {}, &engine::Talk::token);
  v1::ListTalksResponse response;
  response.set_next_page_token(
      page.Fill(talks, &engine::Talk::token, [&](const engine::Talk* talk) {
        return (*response.add_talks() = Encode(*talk)).ByteSizeLong();
      }));
  return response;
}

std::string TalkHandler::HolderOf(const std::string& token) const {
  const engine::Talk* talk = locks_.Find(token);
  return talk == nullptr ? "" : talk->player;
}

absl::Status TalkHandler::CheckPresence(const engine::Talk& wanted) const {
  const sim::World& world = simulation_.world();
  const base::Point npc_at = simulation_.PositionOf(wanted.npc);
  const social::Proximity proximity = social::Presence(world, wanted.player_at).ProximityOf(npc_at);
  if (proximity == social::Proximity::kPresent) return absl::OkStatus();

  const std::string id = simulation_.roster().IdOf(wanted.npc);
  if (proximity == social::Proximity::kOutOfEarshot) {
    return codec::Refusal(
        v1::ERROR_REASON_OUT_OF_EARSHOT,
        absl::StrCat(id, " is ", nav::Distance(npc_at, wanted.player_at),
                     " mm away, and earshot is ", world.tuning.earshot_mm, " mm"));
  }
  return codec::Refusal(
      v1::ERROR_REASON_THROUGH_WALL,
      absl::StrCat("there is a wall between: ", id, " is ", LocationInWords(world, npc_at),
                   ", and the player is ", LocationInWords(world, wanted.player_at)));
}

v1::Talk TalkHandler::Encode(const engine::Talk& talk) const {
  const sim::World& world = simulation_.world();
  v1::Talk out;
  out.set_token(talk.token);
  out.set_npc_id(talk.npc_id);
  out.set_player_id(talk.player);
  codec::Encode(world, talk.player_at, *out.mutable_player_position());
  if (talk.end) {
    out.set_end(engine::Encode(*talk.end));
    return out;
  }
  codec::Encode(world, simulation_.PositionOf(talk.npc), *out.mutable_npc_position());
  if (const std::optional<base::GameTime> set_off = sim::SetOffTime(simulation_, talk.npc)) {
    out.set_set_off_ms(base::ToMillis(*set_off));
  }
  const base::RealTime now = clock_.Now();
  out.set_age_ms(engine::InMillis(now - talk.began).count());
  out.set_lease_left_ms(engine::InMillis(talk.expires - now).count());
  if (talk.limit) out.set_limit_left_ms(engine::InMillis(*talk.limit - now).count());
  return out;
}

absl::Status TalkHandler::Encode(const engine::TalkRefusal& refusal, sim::NpcIndex npc) const {
  using enum engine::TalkRefusal::Reason;
  const std::string id = simulation_.roster().IdOf(npc);
  if (refusal.reason == kControlled)
    return codec::Refusal(v1::ERROR_REASON_NPC_CONTROLLED, id + " is under the game's control");
  if (refusal.reason == kBusy) {
    const auto delay = engine::InMillis(std::get<base::RealTime>(refusal.retry_at) - clock_.Now());
    const std::string message = absl::StrCat(id, " is talking to someone else; try again in ",
                                             ceil<std::chrono::seconds>(delay).count(), " s");
    return codec::WithRetryDelay(codec::Refusal(v1::ERROR_REASON_NPC_BUSY, message), delay);
  }
  if (std::holds_alternative<std::monostate>(refusal.retry_at)) {
    if (refusal.reason == kAway)
      return codec::Refusal(v1::ERROR_REASON_NPC_AWAY, id + " is away for at least a week");
    return codec::Refusal(v1::ERROR_REASON_NPC_DOES_NOT_TALK,
                          id + " will not talk for at least a week");
  }
  const base::GameTime time = std::get<base::GameTime>(refusal.retry_at);
  const auto until_then = [&](v1::ErrorReason reason, const char* why) {
    return codec::Refusal(reason, absl::StrCat(id, why, "; try again at ", base::FormatTime(time)),
                          {{"retry_at_ms", absl::StrCat(base::ToMillis(time))}});
  };
  if (refusal.reason == kAway) return until_then(v1::ERROR_REASON_NPC_AWAY, " is away");
  if (refusal.reason == kInRaid)
    return until_then(v1::ERROR_REASON_NPC_IN_RAID, " is caught in a raid");
  if (refusal.reason == kKeptTooLong) {
    return until_then(v1::ERROR_REASON_NPC_KEPT_TOO_LONG, " has been kept too long to stop");
  }
  return until_then(v1::ERROR_REASON_NPC_DOES_NOT_TALK, " does not talk now");
}

}  // namespace belfry::api
