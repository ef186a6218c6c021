#include "engine/commands/command_queue.h"

#include "codec/request_reader.h"

namespace belfry::engine {

void CommandQueue::Close(const absl::Status& why) {
  closed_ = why;
  for (const auto& [committer, lane] : lanes_) BeginNext(*committer);
}

void CommandQueue::Enqueue(const Committer& committer, Command command) {
  const absl::Status id = codec::CheckText("request_id", command.request_id);
  if (!id.ok()) return command.reply(id);
  std::deque<Command>& waiting = lanes_[&committer].waiting;
  if (waiting.size() >= codec::kMaxQueuedWrites) return command.reply(committer.QueueFull());
  waiting.push_back(std::move(command));
  BeginNext(committer);
}

void CommandQueue::BeginNext(const Committer& committer) {
  Lane& lane = lanes_.at(&committer);
  if (const absl::Status open = closed_.ok() ? committer.Availability() : closed_; !open.ok()) {
    for (const Command& command : std::exchange(lane.waiting, {})) command.reply(open);
  }
  if (lane.busy || lane.waiting.empty()) return;
  lane.busy = true;
  const auto on_idle = [this, &committer, &lane] {
    lane.busy = false;
    BeginNext(committer);
  };
  const Command command = std::move(lane.waiting.front());
  lane.waiting.pop_front();

  const auto on_result = [&lane, command](const Committer::Result& result) {
    if (result.conflict) return lane.waiting.push_front(command);
    if (!result.earlier) return command.reply(result.response);
    if (result.earlier->request != command.request) return command.reply(codec::RequestIdReused());
    command.reply(result.earlier->reply);
  };
  command.commit({command.request_id, command.request, on_result, on_idle});
}

}  // namespace belfry::engine
