#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "chaos/checks/checks.h"

namespace belfry::chaos {
namespace {

// Every event that some reader received, as it was first received.
using Log = std::map<Cursor, const ReceivedEvent*>;

Log Merge(const std::vector<Delivery>& deliveries) {
  Log log;
  for (const Delivery& delivery : deliveries) {
    for (const ReceivedEvent& event : delivery.events) log.emplace(event.cursor, &event);
  }
  return log;
}

Cursor Next(const Cursor& cursor) { return {cursor.epoch, cursor.revision + 1}; }

bool Passes(const Delivery& delivery, const ReceivedEvent& event) {
  return delivery.filter.empty() || std::ranges::count(delivery.filter, event.kind) > 0;
}

// Whether the reader should have had an event between the two cursors, which are of one epoch.
// Under a filter only what another reader received can tell.
bool Skips(const Delivery& delivery, const Cursor& after, const Cursor& before, const Log& log) {
  if (delivery.filter.empty()) return Next(after) < before;
  for (auto next = log.upper_bound(after); next != log.end() && next->first < before; ++next) {
    if (Passes(delivery, *next->second)) return true;
  }
  return false;
}

// What is wrong with how a delivery's gap, or lack of one, follows the reader's `last` cursor.
std::string FlawInGap(const Delivery& delivery, const Cursor& last) {
  const bool new_epoch = delivery.cursor.epoch != last.epoch;
  if (new_epoch != (delivery.gap == Gap::kRestarted)) {
    return new_epoch ? "was not told of a restart" : "was told of a restart within an epoch";
  }
  if (new_epoch) return "";
  const Cursor first = delivery.events.empty() ? Next(delivery.cursor) : delivery.events[0].cursor;
  if (first <= last) return "went back to " + ToText(first);
  return delivery.gap && first == Next(last) ? "was told of a gap where there is none" : "";
}

// What is wrong with a delivery's events. `last` is unset if they may begin anywhere.
std::string FlawInEvents(const Delivery& delivery, std::optional<Cursor> last, const Log& log) {
  for (const ReceivedEvent& event : delivery.events) {
    const Cursor& cursor = event.cursor;
    if (cursor.epoch != delivery.cursor.epoch || cursor > delivery.cursor) {
      return "got " + ToText(cursor) + ", which its cursor does not cover";
    }
    if (!Passes(delivery, event)) return "got " + ToText(cursor) + " against its filter";
    if (last && cursor <= *last) return "went back to " + ToText(cursor);
    if (last && Skips(delivery, *last, cursor, log)) return "missed events after " + ToText(*last);
    last = cursor;
  }
  if (last && Skips(delivery, *last, Next(delivery.cursor), log)) {
    return "missed events after " + ToText(*last);
  }
  return "";
}

// What is known from a stretch of the log with no event missing. Talks that began before it are
// not counted, so there are at least as many talkers as it knows of.
struct Stretch {
  std::map<std::string, std::set<std::string>> talkers;  // By NPC, as are the turns.
  std::map<std::string, int64_t> turns;

  std::string FlawIn(const ReceivedEvent& event, const History& history) {
    const std::string& npc = event.subject;
    if (event.kind == EventKind::kTalkEnded) talkers[npc].erase(event.player);
    if (event.kind == EventKind::kTalkBegan) {
      talkers[npc].insert(event.player);
      if (std::ssize(talkers[npc]) > history.max_talkers.at(npc)) {
        return absl::StrCat(npc, " has ", talkers[npc].size(), " talkers");
      }
    }
    if (event.kind == EventKind::kInteracted) {
      const int64_t last = std::exchange(turns[npc], event.turns);
      if (last != 0 && event.turns != last + 1) {
        return absl::StrCat("turn ", event.turns, " of ", npc, " follows turn ", last);
      }
    }
    return "";
  }
};

}  // namespace

Findings CheckDeliveries(const History& history) {
  Findings findings;
  const Log log = Merge(history.deliveries);
  std::map<std::string, std::optional<Cursor>> cursors;
  for (const Delivery& delivery : history.deliveries) {
    const std::optional<Cursor> last = std::exchange(cursors[delivery.reader], delivery.cursor);
    std::string flaw = last ? FlawInGap(delivery, *last) : "";
    if (flaw.empty()) flaw = FlawInEvents(delivery, delivery.gap ? std::nullopt : last, log);
    if (flaw.empty()) continue;
    findings.push_back(absl::StrCat(delivery.reader, " at ", ToText(delivery.at), " ", flaw));
  }
  return findings;
}

Findings CheckLog(const History& history) {
  Findings findings;
  const auto report = [&](const Cursor& cursor, const std::string& flaw) {
    if (!flaw.empty()) findings.push_back(absl::StrCat("at event ", ToText(cursor), ", ", flaw));
  };
  const Log log = Merge(history.deliveries);
  for (const Delivery& delivery : history.deliveries) {
    for (const ReceivedEvent& event : delivery.events) {
      if (event != *log.at(event.cursor)) report(event.cursor, delivery.reader + " heard another");
    }
  }

  Stretch stretch;
  Cursor last;
  std::set<std::pair<uint64_t, std::string>> begun;
  for (const auto& [cursor, event] : log) {
    if (cursor != Next(std::exchange(last, cursor))) stretch = {};
    report(cursor, stretch.FlawIn(*event, history));
    if (event->kind != EventKind::kTalkBegan) continue;
    if (!begun.emplace(cursor.epoch, event->player).second) {
      report(cursor, event->player + " begins a second talk");
    }
  }
  return findings;
}

}  // namespace belfry::chaos
