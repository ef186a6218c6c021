#include "shard/talk_desk.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "shard/errors.h"
#include "shard/page.h"
#include "shard/secret.h"
#include "social/presence.h"
#include "watch/describe.h"

namespace belfry::shard {
namespace {

constexpr size_t kBreakingsRemembered = 10'000;

std::string Whereabouts(const sim::World& world, const sim::Point& point) {
  if (const content::Room* room = world.rooms.At(point)) return "in the room " + room->id;
  return point.space == 0 ? "outdoors" : "in the space " + world.spaces[point.space];
}

}  // namespace

template <typename Response>
absl::StatusOr<Response> TalkDesk::Answer(const std::string& token, const sim::Talk* talk) const {
  Arguments read(simulation_.world());
  read.Text("token", token);
  if (!read.ok()) return read.status();
  Response response;
  if (talk != nullptr) {
    *response.mutable_talk() = Describe(*talk);
  } else if (IsFromEarlierRun(token, epoch_)) {
    response.mutable_talk()->set_token(token);
    response.mutable_talk()->set_end(v1::TALK_END_SHARD_RESTARTED);
  } else {
    return Refusal(v1::ERROR_REASON_UNKNOWN_TALK, "no talk has this token, or it ended long ago");
  }
  return response;
}

// The live talks of the request's NPC and player, where it names them.
template <typename Request>
std::vector<const sim::Talk*> TalkDesk::Matching(const Request& request, Arguments& read) const {
  const bool any_npc = request.npc_id().empty();
  const sim::NpcIndex npc =
      any_npc ? 0 : read.Npc("npc_id", request.npc_id(), simulation_.roster());
  const std::string player = read.OptionalText("player_id", request.player_id());
  std::vector<const sim::Talk*> talks = locks_.Live();
  std::erase_if(talks, [&](const sim::Talk* talk) {
    return (!any_npc && talk->npc != npc) || (!player.empty() && talk->player != player);
  });
  return talks;
}

absl::StatusOr<v1::BeginTalkResponse> TalkDesk::Begin(const v1::BeginTalkRequest& request,
                                                      size_t most_talks) {
  Arguments read(simulation_.world());
  const sim::Talk wanted{
      .token = NewToken(epoch_),
      .request_id = read.OptionalText("request_id", request.request_id()),
      .player = read.Text("player_id", request.player_id()),
      .npc = read.Npc("npc_id", request.npc_id(), simulation_.roster()),
      .player_at = read.Point("player_position", request.player_position()),
  };
  read.Require(request.has_player_position(), "player_position", "is required");
  if (!read.ok()) return read.status();

  absl::Status allowed = CheckPresence(wanted);
  if (locks_.CountElsewhere(wanted.player, wanted.npc) >= most_talks) {
    allowed.Update(Refusal(
        v1::ERROR_REASON_TOO_MANY_TALKS,
        absl::StrCat("a player may have at most ", most_talks, " talks at once; end one first")));
  }
  if (!allowed.ok() && !locks_.IsRepeat(wanted, clock_.Now())) return allowed;
  const auto outcome = locks_.Begin(wanted, clock_.Now());
  if (const auto* refusal = std::get_if<sim::TalkRefusal>(&outcome)) {
    return Describe(*refusal, wanted.npc);
  }
  v1::BeginTalkResponse response;
  *response.mutable_talk() = Describe(*std::get<const sim::Talk*>(outcome));
  return response;
}

absl::StatusOr<v1::RenewTalkResponse> TalkDesk::Renew(const v1::RenewTalkRequest& request) {
  const std::string& token = request.token();
  return Answer<v1::RenewTalkResponse>(token, locks_.Renew(token, clock_.Now()));
}

absl::StatusOr<v1::EndTalkResponse> TalkDesk::End(const v1::EndTalkRequest& request) {
  const std::string& token = request.token();
  return Answer<v1::EndTalkResponse>(token,
                                     locks_.End(token, sim::TalkEnd::kReleased, clock_.Now()));
}

absl::StatusOr<v1::BreakTalkResponse> TalkDesk::Break(const v1::BreakTalkRequest& request) {
  const std::string& token = request.token();
  return Answer<v1::BreakTalkResponse>(token,
                                       locks_.End(token, sim::TalkEnd::kBroken, clock_.Now()));
}

absl::StatusOr<v1::BreakTalksResponse> TalkDesk::BreakAll(const v1::BreakTalksRequest& request) {
  Arguments read(simulation_.world());
  const std::string id = read.OptionalText("request_id", request.request_id());
  read.Require(!request.npc_id().empty() || !request.player_id().empty(), "npc_id",
               "is required, unless player_id is given");
  const std::vector<const sim::Talk*> talks = Matching(request, read);
  if (!read.ok()) return read.status();
  const size_t hash = std::hash<std::string>()(request.SerializeAsString());
  if (const auto earlier = breakings_.find(id); earlier != breakings_.end()) {
    if (earlier->second.request_hash == hash) return earlier->second.response;
    return RequestIdReused();
  }

  v1::BreakTalksResponse response;
  response.set_broken_count(static_cast<uint32_t>(talks.size()));
  for (const sim::Talk* talk : talks) {
    locks_.End(talk->token, sim::TalkEnd::kBroken, clock_.Now());
  }
  if (id.empty()) return response;
  breakings_[id] = {hash, response};
  breaking_ids_.push_back(id);
  if (breaking_ids_.size() > kBreakingsRemembered) {
    breakings_.erase(breaking_ids_.front());
    breaking_ids_.pop_front();
  }
  return response;
}

absl::StatusOr<v1::ListTalksResponse> TalkDesk::List(const v1::ListTalksRequest& request) const {
  Arguments read(simulation_.world());
  Page page(read, request);
  std::vector<const sim::Talk*> talks = Matching(request, read);
  if (!read.ok()) return read.status();

  std::erase_if(talks, [&](const sim::Talk* talk) { return talk->token < page.start(); });
  std::ranges::sort(talks, {}, &sim::Talk::token);
  v1::ListTalksResponse response;
  response.set_next_page_token(page.Fill(talks, &sim::Talk::token, [&](const sim::Talk* talk) {
    return (*response.add_talks() = Describe(*talk)).ByteSizeLong();
  }));
  return response;
}

std::string TalkDesk::HolderOf(const std::string& token) const {
  const sim::Talk* talk = locks_.Find(token);
  return talk == nullptr ? "" : talk->player;
}

absl::Status TalkDesk::CheckPresence(const sim::Talk& wanted) const {
  const sim::World& world = simulation_.world();
  const sim::Point npc_at = simulation_.PositionOf(wanted.npc);
  const social::Reach reach = social::Presence(world, wanted.player_at).ReachOf(npc_at);
  if (reach == social::Reach::kPresent) return absl::OkStatus();

  const std::string id = simulation_.roster().IdOf(wanted.npc);
  if (reach == social::Reach::kOutOfEarshot) {
    return Refusal(v1::ERROR_REASON_OUT_OF_EARSHOT,
                   absl::StrCat(id, " is ", sim::Distance(npc_at, wanted.player_at),
                                " mm away, and earshot is ", world.tuning.earshot_mm, " mm"));
  }
  return Refusal(v1::ERROR_REASON_THROUGH_WALL,
                 absl::StrCat("there is a wall between: ", id, " is ", Whereabouts(world, npc_at),
                              ", and the player is ", Whereabouts(world, wanted.player_at)));
}

v1::Talk TalkDesk::Describe(const sim::Talk& talk) const {
  const sim::World& world = simulation_.world();
  v1::Talk out;
  out.set_token(talk.token);
  out.set_npc_id(talk.npc_id);
  out.set_player_id(talk.player);
  watch::Describe(world, talk.player_at, *out.mutable_player_position());
  if (talk.end) {
    out.set_end(watch::Describe(*talk.end));
    return out;
  }
  watch::Describe(world, simulation_.PositionOf(talk.npc), *out.mutable_npc_position());
  if (const std::optional<sim::GameTime> set_off = simulation_.SetOffTime(talk.npc)) {
    out.set_set_off_ms(content::ToMillis(*set_off));
  }
  const sim::RealTime now = clock_.Now();
  out.set_age_ms(InMillis(now - talk.began).count());
  out.set_lease_left_ms(InMillis(talk.expires - now).count());
  if (talk.limit) out.set_limit_left_ms(InMillis(*talk.limit - now).count());
  return out;
}

absl::Status TalkDesk::Describe(const sim::TalkRefusal& refusal, sim::NpcIndex npc) const {
  using enum sim::TalkRefusal::Reason;
  const std::string id = simulation_.roster().IdOf(npc);
  if (refusal.reason == kControlled)
    return Refusal(v1::ERROR_REASON_NPC_CONTROLLED, id + " is under the game's control");
  if (refusal.reason == kBusy) {
    const auto delay = InMillis(std::get<sim::RealTime>(refusal.retry_at) - clock_.Now());
    const std::string message = absl::StrCat(id, " is talking to someone else; try again in ",
                                             ceil<std::chrono::seconds>(delay).count(), " s");
    return WithRetryDelay(Refusal(v1::ERROR_REASON_NPC_BUSY, message), delay);
  }
  if (std::holds_alternative<std::monostate>(refusal.retry_at)) {
    return Refusal(v1::ERROR_REASON_NPC_DOES_NOT_TALK, id + " will not talk for at least a week");
  }
  const sim::GameTime time = std::get<sim::GameTime>(refusal.retry_at);
  const auto until_then = [&](v1::ErrorReason reason, const char* why) {
    return Refusal(reason, absl::StrCat(id, why, "; try again at ", content::FormatTime(time)),
                   {{"retry_at_ms", absl::StrCat(content::ToMillis(time))}});
  };
  if (refusal.reason == kInRaid)
    return until_then(v1::ERROR_REASON_NPC_IN_RAID, " is caught in a raid");
  if (refusal.reason == kKeptTooLong) {
    return until_then(v1::ERROR_REASON_NPC_KEPT_TOO_LONG, " has been kept too long to stop");
  }
  return until_then(v1::ERROR_REASON_NPC_DOES_NOT_TALK, " does not talk now");
}

}  // namespace belfry::shard
