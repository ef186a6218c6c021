#include "faults/game.h"

#include <absl/strings/str_split.h>
#include <absl/strings/substitute.h>

#include <utility>

namespace belfry::faults {
namespace {

using absl::StrCat;
using absl::Substitute;
using test::Text;

constexpr const char* kStayers[] = {"h:bo", "h:guard", "h:d1", "h:d2", "h:d3"};
constexpr const char* kMarkers[] = {"home", "pen", "square", "gate", "inn"};

bool IsForNow(const absl::Status& refusal) {
  const std::string reason = codec::ReasonOf(refusal);
  return reason == "NOT_SAVED" || reason == "NOT_SERVING";
}

}  // namespace

std::string World(bool edited) {
  const std::string hamlet = test::Hamlet(test::Drinkers(3));
  return edited ? test::Edited(test::Edited(hamlet, "porch", "steps"), "90000]", "95000]") : hamlet;
}

template <typename Request, typename Response, typename Call>
Game::Send Game::Sender(const std::string& request, Call call) {
  return [this, call, message = Request(Text{request})](const Answer& answer) {
    call(message, [this, answer](const absl::StatusOr<Response>& response) {
      if (disk_.down()) return;  // A crashed process sends no replies.
      if (!response.ok()) return answer(response.status());
      if constexpr (std::is_same_v<Response, v1::SetClockResponse>)
        acknowledged_time_ms_ = std::max(acknowledged_time_ms_, response->clock().time_ms());
      answer(response->SerializeAsString());
    });
  };
}

template <typename Request, typename Response>
Game::Send Game::Direct(const std::string& request) {
  return Sender<Request, Response>(NewId() + request,
                                   [this](const auto& message, const auto& reply) {
                                     rig_.shard().Direct<Response>(message, reply);
                                   });
}

Game::Send Game::SetClock(const std::string& request) {
  return Sender<v1::SetClockRequest, v1::SetClockResponse>(
      NewId() + request,
      [this](const auto& message, const auto& reply) { rig_.shard().SetClock(message, reply); });
}

std::string Game::NewId() { return StrCat("request_id: 'q", ++serial_, "' "); }

Game::Change Game::ChangeOf(const std::string& key) {
  const std::pair<std::string, std::string> words = absl::StrSplit(key, ' ');
  const auto& [kind, id] = words;
  const int64_t now = expected_[key];
  const int64_t fresh = ++serial_;
  const bool undoes = now != 0 && rng_.OneIn(2);
  const char* npc = rng_.Pick(kStayers);
  const char* marker = rng_.Pick(kMarkers);

  if (kind == "jumps")
    return {key, now + 1,
            SetClock(StrCat("step: STEP_JUMP advance_ms: ", 1 + rng_.Below(1 << 25)))};
  if (kind == "paused") return {key, 1 - now, SetClock(StrCat("paused: ", 1 - now))};
  if (kind == "rate") return {key, 60 + fresh, SetClock(StrCat("rate: ", 60 + fresh))};
  if (kind == "flag") {
    return {key, 1 - now,
            Direct<v1::SetFlagsRequest, v1::SetFlagsResponse>(
                Substitute("flags { name: '$0' on: $1 }", id, 1 - now))};
  }
  if (kind == "order" && undoes) {
    return {key, 0,
            Direct<v1::CancelOrderRequest, v1::CancelOrderResponse>("order_id: '" + id + "'")};
  }
  if (kind == "order") {
    return {key, fresh,
            Direct<v1::GiveOrderRequest, v1::GiveOrderResponse>(
                Substitute("order { id: '$0' priority: $1 npc_ids: '$2' "
                           "plans { mode: MODE_SIT places { marker: '$3' } } }",
                           id, fresh, npc, marker))};
  }
  if (kind == "raid" && undoes)
    return {key, 0, Direct<v1::EndRaidRequest, v1::EndRaidResponse>("raid_id: '" + id + "'")};
  if (kind == "raid") {
    return {key, fresh,
            Direct<v1::StartRaidRequest, v1::StartRaidResponse>(Substitute(
                "raid { id: '$0' until_ms: $1 area { npcs { ids: '$2' } } rally { marker: '$3' } }",
                id, kFarOffMs + fresh, npc, marker))};
  }
  if (kind == "animals") {
    const int64_t count = (now + 1) % 5;
    std::string request = "marker: '" + id + "'";
    for (int64_t i = 0; i < count; ++i) absl::StrAppend(&request, " animals: 'h:hen", i, "'");
    return {key, count, Direct<v1::SetAnimalsRequest, v1::SetAnimalsResponse>(request)};
  }
  if (kind == "npc" && now == 1)
    return {key, 0, Direct<v1::RemoveNpcsRequest, v1::RemoveNpcsResponse>("npc_ids: '" + id + "'")};
  if (kind == "npc") {
    return {key, 1,
            Direct<v1::SpawnNpcsRequest, v1::SpawnNpcsResponse>(Substitute(
                "npcs { id: '$0' $1 }", id, id == "h:cy" ? "routine: 'h:drinking'" : ""))};
  }
  if (undoes && rng_.OneIn(2)) {
    return {key, 0,
            Sender<v1::ErasePlayerRequest, v1::ErasePlayerResponse>(
                Substitute("player_id: '$0' purge: $1", id, rng_.Below(2)),
                [this](const auto& message, const auto& reply) {
                  rig_.shard().players().Erase(message, reply);
                }),
            /*is_erasure=*/true};
  }
  return {key, now + 1,
          Sender<v1::ReportInteractionRequest, v1::ReportInteractionResponse>(
              NewId() + Substitute("player_id: '$0' npc_id: '$1' text: '$2'", id, kRelationshipNpc,
                                   std::string(1 + rng_.Below(1000), 'x')),
              [this](const auto& message, const auto& reply) {
                rig_.shard().relationships().Report(message, reply);
              })};
}

void Game::ChangeAKey() {
  const std::string& key = rng_.Pick(expected_).first;
  if (under_way_.contains(key)) return;
  Change& change = under_way_[key] = ChangeOf(key);
  tracked_[key].insert(change.value);
  Submit(change);
}

void Game::Retry() {
  std::vector<std::string> unsent;
  for (const auto& [key, change] : under_way_) {
    if (!change.is_sent) unsent.push_back(key);
  }
  for (const std::string& key : unsent) Submit(under_way_.at(key));
}

void Game::Submit(Change& change) {
  change.is_sent = true;
  const Send send = change.send;  // Its answer may come at once, and end the change.
  send(std::bind_front(&Game::OnAnswer, this, change.key));
}

void Game::OnAnswer(const std::string& key, const absl::StatusOr<std::string>& answer) {
  Change& change = under_way_.at(key);
  change.is_sent = false;
  if (answer.ok()) {
    expected_[key] = change.value;
    if (!change.is_erasure) old_.push_back({change.send, *answer});
    under_way_.erase(key);
  } else if (IsForNow(answer.status())) {
    change.may_be_made |= change.is_erasure;
    ++refused_;
  } else {
    wrong_answer_ = StrCat("a change of ", key, " is answered with ", answer.status().ToString());
  }
}

void Game::RepeatAnOldRequest() {
  if (old_.empty()) return;
  const Old old = rng_.Pick(old_);
  old.send([this, first = old.reply](const absl::StatusOr<std::string>& answer) {
    const bool is_erased = absl::StrContains(answer.status().message(), "erased since");
    if (answer.ok() ? *answer != first : !IsForNow(answer.status()) && !is_erased)
      wrong_answer_ = "a repeated request has another answer: " + answer.status().ToString();
  });
}

void Game::DisturbNpcs() {
  const auto unheard = [](const auto& /*answer*/) {};
  switch (rng_.Below(6)) {
    case 0:
      return Control();
    case 1:
      return Direct<v1::GiveOrderRequest, v1::GiveOrderResponse>(Substitute(
          "order { id: 'brief' duration_ms: 90000 npc_ids: '$0' plans { mode: MODE_HOME } }",
          rng_.Pick(kStayers)))(unheard);
    case 2:
      return SetClock(StrCat("step: STEP_RUN advance_ms: ", rng_.Below(3'600'000)))(unheard);
    case 3:
      return rig_.Reload(World(rng_.OneIn(2))).IgnoreError();
    default:
      return Talk();
  }
}

void Game::Talk() {
  if (!talks_.empty() && rng_.OneIn(3)) {
    rig_.shard().talks().End(Text{"token: '" + rng_.Pick(talks_) + "'"}).IgnoreError();
    return;
  }
  const std::string npc = rng_.Pick(kStayers);
  const auto talk = rig_.Talk(npc, StrCat("stranger", ++serial_));
  if (!talk.ok()) return;
  Require(tokens_.insert(talk->token()).second, "a talk has the token of an earlier one");
  talks_.push_back(talk->token());
  const int holders = rig_.shard().talks().List(Text{"npc_id: '" + npc + "'"})->talks_size();
  Require(holders == 1, npc, " has ", holders, " talkers");
}

void Game::Control() {
  const auto control = rig_.Take(rng_.Pick(kStayers));
  if (!control.ok()) return;
  Require(tokens_.insert(control->token()).second, "a control has the token of an earlier one");
  rig_.Report(control->token(), StrCat("sequence: 1 position { x_mm: ", rng_.Below(99'000), "}"))
      .IgnoreError();
  if (rng_.OneIn(2)) rig_.Release(control->token());
}

// Even a change that was refused: the disk may have taken it, and failed only to say so.
void Game::OnCrash() {
  for (auto& [key, change] : under_way_) {
    change.is_sent = false;
    change.may_be_made = true;
  }
}

void Game::Check(GameState state) {
  Require(wrong_answer_.empty(), wrong_answer_);
  for (auto& [key, value] : expected_) {
    const auto change = under_way_.find(key);
    if (change != under_way_.end()) {
      Require(!change->second.is_sent, "a change of ", key, " has had no answer");
      // What has been seen must stay, and must not be done again by the retry.
      if (change->second.may_be_made && state[key] == change->second.value) value = state[key];
    }
    Require(state[key] == value, key, " is ", state[key], ", but ", value, " was acknowledged");
  }
}

const Game::Allowed& Game::TrackFromNow() {
  for (const auto& [key, value] : expected_) tracked_[key] = {value};
  for (const auto& [key, change] : under_way_) tracked_[key].insert(change.value);
  return tracked_;
}

}  // namespace belfry::faults
