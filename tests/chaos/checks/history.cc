#include "chaos/checks/history.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <ostream>

namespace belfry::chaos {
namespace {

std::string Answer(Outcome outcome, const std::string& refusal, const std::string& reply) {
  if (outcome == Outcome::kUnanswered) return "no answer";
  return outcome == Outcome::kRefused ? "refused " + refusal : reply;
}

std::string FormatRecord(const Fault& fault) {
  return absl::StrFormat("fault %s until %s", std::string(WordFor(fault.kind)),
                         ToText(fault.span.ended));
}

std::string FormatRecord(const TalkCall& call) {
  constexpr const char* kVerbs[] = {"begin", "renew", "end"};
  const std::string reply =
      call.end ? std::string(NameOf(*call.end)) : "live for " + ToText(call.lease_left);
  return absl::StrFormat("talk %s %s request=%s token=%s until %s: %s",
                         kVerbs[static_cast<int>(call.verb)], call.npc, call.request_id, call.token,
                         ToText(call.span.ended), Answer(call.outcome, call.refusal, reply));
}

std::string FormatRecord(const Change& change) {
  std::string line = absl::StrFormat(
      "change %s request=%s subject=%s amount=%d%s tries", std::string(WordFor(change.kind)),
      change.request_id, change.subject, change.amount, change.seen_applied ? " seen-applied" : "");
  for (const Span& span : change.tries) {
    absl::StrAppend(&line, " ", ToText(span.began), "-", ToText(span.ended));
  }
  const std::string reply =
      absl::StrFormat("count=%d value=%d order=%s", change.count, change.value, change.order_id);
  return line + ": " + Answer(change.outcome, change.refusal, reply);
}

std::string FormatRecord(const Checkpoint& checkpoint) {
  const DirectedState& state = checkpoint.state;
  std::string line =
      absl::StrFormat("audit time_ms=%d most_run_ms=%d generation=%d orders=%s npcs=%s",
                      state.time_ms, checkpoint.most_run_ms, state.generation,
                      absl::StrJoin(state.orders, ","), absl::StrJoin(state.npcs, ","));
  for (const auto& [npc, relationship_state] : state.relationships) {
    absl::StrAppendFormat(&line, " %s turns=%d trust=%d", npc, relationship_state.turns,
                          relationship_state.trust);
  }
  return line;
}

std::string FormatRecord(const Delivery& delivery) {
  std::string line = absl::StrCat("events ", delivery.reader, delivery.reopened ? " reopened" : "",
                                  " up to ", ToText(delivery.cursor));
  if (delivery.gap) line += " gap=" + std::string(NameOf(*delivery.gap));
  for (const ReceivedEvent& event : delivery.events) {
    absl::StrAppendFormat(&line, " [%s %d %s %s %s %d]", ToText(event.cursor), event.time_ms,
                          std::string(NameOf(event.kind)), event.subject, event.player,
                          event.turns);
  }
  return line;
}

std::string FormatRecord(const Comparison& comparison) {
  return absl::StrFormat("view %s until %s shown [%s] due [%s] fringe [%s]", comparison.client,
                         ToText(comparison.wait.ended), absl::StrJoin(comparison.shown, "; "),
                         absl::StrJoin(comparison.due, "; "),
                         absl::StrJoin(comparison.fringe, "; "));
}

}  // namespace

std::string_view WordFor(Change::Kind kind) {
  constexpr const char* kWords[] = {"step", "jump", "turn", "order", "cancel", "spawn", "remove"};
  return kWords[static_cast<int>(kind)];
}

std::string_view WordFor(Fault::Kind kind) {
  constexpr const char* kWords[] = {"SIGKILL",       "SIGTERM", "long SIGSTOP",
                                    "short SIGSTOP", "cut",     "lost replies"};
  return kWords[static_cast<int>(kind)];
}

std::string ToText(RealTime time) {
  return absl::StrFormat("%.6f", std::chrono::duration<double>(time).count());
}

std::string ToText(const Cursor& cursor) {
  return absl::StrCat(cursor.epoch, ":", cursor.revision);
}

void Write(const History& history, std::ostream& out) {
  std::multimap<RealTime, std::string> lines;
  for (const Fault& fault : history.faults) lines.emplace(fault.span.began, FormatRecord(fault));
  for (const TalkCall& call : history.talk_calls)
    lines.emplace(call.span.began, FormatRecord(call));
  for (const Change& change : history.changes)
    lines.emplace(change.tries[0].began, FormatRecord(change));
  for (const Checkpoint& checkpoint : history.checkpoints)
    lines.emplace(checkpoint.at, FormatRecord(checkpoint));
  for (const Delivery& delivery : history.deliveries)
    lines.emplace(delivery.at, FormatRecord(delivery));
  for (const Comparison& view : history.comparisons)
    lines.emplace(view.wait.began, FormatRecord(view));

  for (const auto& [npc, most] : history.max_talkers) {
    out << "max_talkers " << npc << " " << most << "\n";
  }
  for (const auto& [time, line] : lines) out << ToText(time) << " " << line << "\n";
  if (!history.abort_reason.empty()) out << "breakdown " << history.abort_reason << "\n";
}

}  // namespace belfry::chaos
