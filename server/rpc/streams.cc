#include "rpc/streams.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <ranges>

#include "shard/errors.h"
#include "shard/options.h"
#include "shard/page.h"

namespace belfry::rpc {
namespace {

using Clock = OpenStream::Clock;

constexpr std::chrono::seconds kTimeToTakeTheEnd{5};

bool IsOf(const OpenStream& stream, const std::string& subject) {
  return !stream.ended_at && (subject.empty() || stream.call.caller->subject == subject);
}

}  // namespace

absl::Status Streams::Add(OpenStream& stream, size_t most_of_a_player) {
  if (stream.call.is_by_player()) {
    size_t& count = count_by_player_[stream.call.caller->subject];
    if (count >= most_of_a_player) {
      return shard::Refusal(
          v1::ERROR_REASON_TOO_MANY_WATCHES,
          absl::StrCat("a player may have ", most_of_a_player, " watches at once"));
    }
    ++count;
  }
  stream.id_ = ++last_id_;
  stream.opened_at_ = Clock::now();
  by_id_[stream.id_] = &stream;
  return absl::OkStatus();
}

void Streams::Remove(const OpenStream& stream) {
  if (by_id_.erase(stream.id_) == 0) return;
  by_watch_id_.erase(stream.watch_id_);
  const std::string& player = stream.call.caller->subject;
  if (stream.call.is_by_player() && --count_by_player_[player] == 0) count_by_player_.erase(player);
}

void Streams::Name(OpenStream& stream, const std::string& watch_id) {
  stream.watch_id_ = watch_id;
  by_watch_id_[watch_id] = &stream;
}

const access::Claims* Streams::OwnerOf(const std::string& watch_id) const {
  const auto found = by_watch_id_.find(watch_id);
  return found == by_watch_id_.end() ? nullptr : found->second->call.caller.get();
}

void Streams::Review(const Door& door) {
  const access::WallTime now = access::WallNow();
  const Clock::time_point long_ago = Clock::now() - kTimeToTakeTheEnd;
  for (const auto& [id, stream] : by_id_) {
    if (stream->ended_at) {
      if (*stream->ended_at < long_ago) stream->Cut();
    } else if (const absl::Status holds = door.Recheck(stream->call, now); !holds.ok()) {
      stream->End(holds);
    }
  }
}

absl::StatusOr<v1::ListWatchersResponse> Streams::List(const v1::ListWatchersRequest& request,
                                                       shard::Arguments read) const {
  shard::Page page(read, request);
  const std::string subject = read.OptionalText("subject", request.subject());
  uint64_t first = 0;
  read.Require(page.start().empty() || absl::SimpleAtoi(page.start(), &first), "page_token",
               "is not one of this list's");
  if (!read.ok()) return read.status();

  v1::ListWatchersResponse response;
  response.set_next_page_token(page.Fill(
      std::ranges::subrange(by_id_.lower_bound(first), by_id_.end()),
      [](const auto& entry) { return std::to_string(entry.first); },
      [&](const auto& entry) -> std::optional<size_t> {
        if (!IsOf(*entry.second, subject)) return std::nullopt;
        v1::Watcher& watcher = *response.add_watchers();
        Describe(*entry.second, watcher);
        return watcher.ByteSizeLong();
      }));
  return response;
}

absl::StatusOr<v1::DropWatchersResponse> Streams::Drop(const v1::DropWatchersRequest& request,
                                                       shard::Arguments read) {
  const std::string subject = read.OptionalText("subject", request.subject());
  read.Require(request.id() != 0 || !subject.empty(), "subject", "or id must be given");
  if (!read.ok()) return read.status();

  v1::DropWatchersResponse response;
  for (const auto& [id, stream] : by_id_) {
    if (!IsOf(*stream, subject) || (request.id() != 0 && request.id() != id)) continue;
    stream->End(shard::Refusal(v1::ERROR_REASON_WATCH_DROPPED, "an admin has ended this stream"));
    response.set_dropped_count(response.dropped_count() + 1);
  }
  return response;
}

void Streams::Describe(const OpenStream& stream, v1::Watcher& watcher) {
  const Clock::time_point now = Clock::now();
  watcher.set_id(stream.id_);
  watcher.set_method(stream.call.Method());
  watcher.set_role(NameOf(stream.call.caller->role));
  watcher.set_subject(stream.call.caller->subject);
  watcher.set_peer(stream.call.Peer());
  watcher.set_age_ms(shard::InMillis(now - stream.opened_at_).count());
  watcher.set_message_count(stream.message_count);
  watcher.set_stalled_ms(shard::InMillis(now - stream.writing_since.value_or(now)).count());
}

}  // namespace belfry::rpc
