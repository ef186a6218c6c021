#include "api/dispatch/stream_registry.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <ranges>

#include "codec/errors.h"
#include "codec/page.h"
#include "engine/options.h"

namespace belfry::api {
namespace {

constexpr std::chrono::seconds kTimeToReadTheEnd{5};

bool IsOf(const Stream& stream, const std::string& subject) {
  return !stream.ended_at && (subject.empty() || stream.caller->subject == subject);
}

void EncodeWatcher(const Stream& stream, v1::Watcher& watcher) {
  const Stream::Clock::time_point now = Stream::Clock::now();
  watcher.set_id(stream.id);
  watcher.set_method(stream.method.name());
  watcher.set_role(NameOf(stream.caller->role));
  watcher.set_subject(stream.caller->subject);
  watcher.set_peer(stream.Peer());
  watcher.set_age_ms(engine::InMillis(now - stream.opened_at).count());
  watcher.set_message_count(stream.message_count);
  watcher.set_stalled_ms(engine::InMillis(now - stream.writing_since.value_or(now)).count());
}

}  // namespace

absl::Status StreamRegistry::Add(Stream& stream, size_t most_of_a_player) {
  if (stream.is_by_player()) {
    size_t& count = count_by_player_[stream.caller->subject];
    if (count >= most_of_a_player) {
      return codec::Refusal(
          v1::ERROR_REASON_TOO_MANY_WATCHES,
          absl::StrCat("a player may have ", most_of_a_player, " watches at once"));
    }
    ++count;
  }
  stream.id = ++last_id_;
  stream.opened_at = Stream::Clock::now();
  by_id_[stream.id] = &stream;
  return absl::OkStatus();
}

void StreamRegistry::Remove(const Stream& stream) {
  if (by_id_.erase(stream.id) == 0) return;
  by_watch_id_.erase(stream.watch_id);
  const std::string& player = stream.caller->subject;
  if (stream.is_by_player() && --count_by_player_[player] == 0) count_by_player_.erase(player);
}

void StreamRegistry::SetWatchId(Stream& stream, const std::string& watch_id) {
  stream.watch_id = watch_id;
  by_watch_id_[watch_id] = &stream;
}

const access::Claims* StreamRegistry::OwnerOf(const std::string& watch_id) const {
  const auto found = by_watch_id_.find(watch_id);
  return found == by_watch_id_.end() ? nullptr : found->second->caller.get();
}

void StreamRegistry::Review(const Authorizer& authorizer) {
  const access::WallTime now = access::WallNow();
  const Stream::Clock::time_point long_ago = Stream::Clock::now() - kTimeToReadTheEnd;
  for (const auto& [id, stream] : by_id_) {
    if (stream->ended_at) {
      if (*stream->ended_at < long_ago) stream->Cancel();
    } else if (const absl::Status holds = authorizer.Recheck(*stream, now); !holds.ok()) {
      stream->End(holds);
    }
  }
}

absl::StatusOr<v1::ListWatchersResponse> StreamRegistry::List(
    const v1::ListWatchersRequest& request, codec::RequestReader read) const {
  codec::Page page(read, request);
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
        EncodeWatcher(*entry.second, watcher);
        return watcher.ByteSizeLong();
      }));
  return response;
}

absl::StatusOr<v1::DropWatchersResponse> StreamRegistry::Drop(
    const v1::DropWatchersRequest& request, codec::RequestReader read) {
  const std::string subject = read.OptionalText("subject", request.subject());
  read.Require(request.id() != 0 || !subject.empty(), "subject", "or id must be given");
  if (!read.ok()) return read.status();

  v1::DropWatchersResponse response;
  for (const auto& [id, stream] : by_id_) {
    if (!IsOf(*stream, subject) || (request.id() != 0 && request.id() != id)) continue;
    stream->End(codec::Refusal(v1::ERROR_REASON_WATCH_DROPPED, "an admin has ended this stream"));
    response.set_dropped_count(response.dropped_count() + 1);
  }
  return response;
}

}  // namespace belfry::api
