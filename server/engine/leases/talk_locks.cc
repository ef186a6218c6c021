#include "engine/leases/talk_locks.h"

#include <algorithm>
#include <utility>

#include "sim/lookahead.h"

namespace belfry::engine {
namespace {

constexpr size_t kEndedTalksRemembered = 50'000;

base::RealTime EndTimeOf(const Talk& talk) {
  return std::min(talk.expires, talk.limit.value_or(base::RealTime::max()));
}

// It is `talking` only because a companion is talked to.
bool WaitsForCompanion(const sim::Npc& npc) {
  return npc.state == sim::State::kTalking && !npc.has_talker;
}

}  // namespace

TalkEnd EndOfTalks(const sim::Transition& transition) {
  if (transition.cause == sim::Cause::kRemoved) return TalkEnd::kRemoved;
  if (transition.driver == sim::Driver::kRaid) return TalkEnd::kRaid;
  return transition.driver == sim::Driver::kGame ? TalkEnd::kTaken : TalkEnd::kClosingTime;
}

std::variant<const Talk*, TalkRefusal> TalkLocks::Begin(Talk wanted, base::RealTime now) {
  const sim::NpcIndex npc = wanted.npc;
  Reconcile(npc, now);
  wanted.npc_id = simulation_.roster().IdOf(npc);
  if (const Talk* first = talks_.FindByRequest(wanted)) return Renew(first->token, now);

  wanted.began = now;
  wanted.expires = now + lease_;
  if (Talk* earlier = LiveTalk(npc, wanted.player)) {
    if (wanted.request_id.empty()) return Renew(earlier->token, now);
    wanted.limit = earlier->limit;
    Close(*earlier, TalkEnd::kReplaced);
  } else if (const std::optional<TalkRefusal> refusal = Refusal(npc)) {
    return *refusal;
  } else if (sim::TalkPolicyOf(simulation_.npc(npc)) != sim::TalkPolicy::kServe) {
    wanted.limit = now + simulation_.roster().TraitsOf(npc).max_talk;
  }

  const Talk& talk = talks_.Add(std::move(wanted));
  holds_[npc].tokens.push_back(talk.token);
  ++live_counts_[talk.player];
  simulation_.BeginTalk(npc, talks_.at(holds_[npc].tokens.front()).player_at);
  if (listener_ && !talk.end) listener_(talk);
  Reconcile(npc, now);
  return &talk;
}

bool TalkLocks::IsRetry(Talk wanted, base::RealTime now) {
  Reconcile(wanted.npc, now);
  wanted.npc_id = simulation_.roster().IdOf(wanted.npc);
  if (wanted.request_id.empty()) return LiveTalk(wanted.npc, wanted.player) != nullptr;
  return talks_.FindByRequest(wanted) != nullptr;
}

const Talk* TalkLocks::Renew(const std::string& token, base::RealTime now) {
  Talk* talk = FindAndExpire(token, now);
  if (talk != nullptr && !talk->end) talk->expires = now + lease_;
  return talk;
}

const Talk* TalkLocks::End(const std::string& token, TalkEnd why, base::RealTime now) {
  Talk* talk = FindAndExpire(token, now);
  if (talk != nullptr && !talk->end) {
    Close(*talk, why);
    Reconcile(talk->npc, now);
  }
  return talk;
}

void TalkLocks::Expire(base::RealTime now) {
  std::vector<sim::NpcIndex> talking;
  for (const auto& [npc, hold] : holds_) {
    if (!hold.tokens.empty() || WaitsForCompanion(simulation_.npc(npc))) talking.push_back(npc);
  }
  for (const sim::NpcIndex npc : talking) Reconcile(npc, now);
  talks_.Trim(kEndedTalksRemembered);
}

std::vector<const Talk*> TalkLocks::EndedBy(const sim::Transition& transition) const {
  std::vector<const Talk*> ended;
  const auto found = holds_.find(transition.npc);
  if (transition.to == sim::State::kTalking || found == holds_.end()) return ended;
  for (const std::string& token : found->second.tokens) ended.push_back(&talks_.at(token));
  return ended;
}

void TalkLocks::OnTransition(const sim::Transition& transition) {
  if (transition.to == sim::State::kTalking) {
    holds_.try_emplace(transition.npc);
    return;
  }
  if (holds_.empty()) return;
  const auto found = holds_.find(transition.npc);
  if (found == holds_.end()) return;
  for (const std::string& token : std::exchange(found->second.tokens, {})) {
    MarkEnded(talks_.at(token), EndOfTalks(transition));
  }
  found->second.kept_since.reset();
  if (transition.to == sim::State::kAtPlace) holds_.erase(found);
}

std::vector<const Talk*> TalkLocks::Live() const {
  std::vector<const Talk*> live;
  for (const auto& [npc, hold] : holds_) {
    for (const std::string& token : hold.tokens) live.push_back(&talks_.at(token));
  }
  return live;
}

std::vector<const Talk*> TalkLocks::Of(const std::string& player) const {
  return talks_.Select([&](const Talk& talk) { return talk.player == player; });
}

size_t TalkLocks::CountElsewhere(const std::string& player, sim::NpcIndex npc) {
  const auto found = live_counts_.find(player);
  if (found == live_counts_.end()) return 0;
  return found->second - (LiveTalk(npc, player) == nullptr ? 0 : 1);
}

void TalkLocks::Forget(const std::string& player, base::RealTime now) {
  for (const Talk* found : Of(player)) {
    End(found->token, TalkEnd::kBroken, now);
    Talk& talk = talks_.ForgetRequest(found->token);
    talk.player.clear();
    talk.player_at = {};
  }
}

std::optional<TalkRefusal> TalkLocks::Refusal(sim::NpcIndex npc) const {
  using enum TalkRefusal::Reason;
  const sim::Npc& record = simulation_.npc(npc);
  const sim::TalkPolicy policy = sim::TalkPolicyOf(record);
  if (record.driver == sim::Driver::kRaid) {
    const sim::Drivers& drivers = simulation_.drivers();
    base::GameTime free = base::kLongAgo;
    for (const sim::Serial raid : drivers.RaidsOf(npc)) free = std::max(free, drivers.EndOf(raid));
    return TalkRefusal{kInRaid, free};
  }
  if (policy == sim::TalkPolicy::kNone) {
    if (record.driver == sim::Driver::kGame) return TalkRefusal{kControlled};
    const std::optional<base::GameTime> end = sim::NextTalkTime(simulation_, npc);
    const TalkRefusal::Reason reason = record.away() ? kAway : kDoesNotTalk;
    return end ? TalkRefusal{reason, *end} : TalkRefusal{reason};
  }

  const auto found = holds_.find(npc);
  if (policy == sim::TalkPolicy::kServe || found == holds_.end()) return std::nullopt;
  const Hold& hold = found->second;
  const content::Traits& traits = simulation_.roster().TraitsOf(npc);
  if (hold.kept >= traits.max_talk) {
    return TalkRefusal{kKeptTooLong,
                       record.moving() ? record.arrival : simulation_.now() + record.walk_left};
  }
  if (hold.tokens.size() < traits.max_talkers) return std::nullopt;

  base::RealTime first_free = base::RealTime::max();
  for (const std::string& token : hold.tokens) {
    first_free = std::min(first_free, EndTimeOf(talks_.at(token)));
  }
  return TalkRefusal{kBusy, first_free};
}

Talk* TalkLocks::LiveTalk(sim::NpcIndex npc, std::string_view player) {
  const auto found = holds_.find(npc);
  if (found == holds_.end()) return nullptr;
  for (const std::string& token : found->second.tokens) {
    if (Talk& talk = talks_.at(token); talk.player == player) return &talk;
  }
  return nullptr;
}

// The talk with this token, ended first if it has expired.
Talk* TalkLocks::FindAndExpire(const std::string& token, base::RealTime now) {
  Talk* talk = talks_.Find(token);
  if (talk != nullptr && !talk->end) Reconcile(talk->npc, now);
  return talk;
}

// Ends the NPC's talks that have expired or reached either limit of `max_talk_seconds`. Then the
// NPC keeps talking if any talker is left, and resumes otherwise.
void TalkLocks::Reconcile(sim::NpcIndex npc, base::RealTime now) {
  const auto found = holds_.find(npc);
  if (found == holds_.end()) return;
  Hold& hold = found->second;
  if (const std::optional<base::RealTime> since = std::exchange(hold.kept_since, std::nullopt)) {
    hold.kept += now - *since;
  }

  const bool kept_too_long = hold.kept >= simulation_.roster().TraitsOf(npc).max_talk;
  for (size_t i = hold.tokens.size(); i-- > 0;) {
    Talk& talk = talks_.at(hold.tokens[i]);
    if (now >= EndTimeOf(talk)) {
      Close(talk, EndTimeOf(talk) == talk.limit ? TalkEnd::kTooLong : TalkEnd::kExpired);
    } else if (kept_too_long) {
      Close(talk, TalkEnd::kTooLong);
    }
  }

  if (!hold.tokens.empty()) {
    const Talk& oldest = talks_.at(hold.tokens.front());
    if (oldest.limit && sim::IsKept(simulation_, npc)) hold.kept_since = now;
    simulation_.BeginTalk(npc, oldest.player_at);
  } else if (WaitsForCompanion(simulation_.npc(npc))) {
    if (sim::IsKept(simulation_, npc)) hold.kept_since = now;
  } else if (simulation_.npc(npc).state == sim::State::kTalking) {
    simulation_.EndTalk(npc);
  }
}

void TalkLocks::Close(Talk& talk, TalkEnd why) {
  MarkEnded(talk, why);
  if (listener_) listener_(talk);
}

void TalkLocks::MarkEnded(Talk& talk, TalkEnd why) {
  talk.end = why;
  std::erase(holds_.at(talk.npc).tokens, talk.token);
  talks_.MarkEnded(talk);
  if (--live_counts_.at(talk.player) == 0) live_counts_.erase(talk.player);
}

}  // namespace belfry::engine
