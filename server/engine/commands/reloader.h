#pragma once

#include <deque>
#include <functional>
#include <string>

#include "belfry/v1/admin_service.pb.h"
#include "content/load.h"
#include "engine/commands/command_queue.h"
#include "engine/options.h"
#include "watch/event_log.h"

namespace belfry::engine {

// Hot reload: reads the content on the reader's loop, previews it on a copy of the simulation, and
// submits it to the command queue like any other change. Reloads run one at a time, since each
// extends the list of spaces of the world before it.
// Not thread-safe: the shard's loop owns it.
class Reloader {
 public:
  struct Parts {
    sim::Simulation& simulation;
    const DirectionTable& direction_table;
    CommandQueue& commands;
    watch::EventLog& events;
    const Options& options;
    Loops loops;
    std::function<void(const sim::World& before)> on_reloaded;
  };

  explicit Reloader(Parts parts) : parts_(std::move(parts)) {}

  void Reload(const v1::ReloadRequest& request, codec::Reply<v1::ReloadResponse> reply);

  // Refuses every reload that has not yet reached the command queue.
  void RefuseWaiting(const absl::Status& why);

  // What was wrong with the last reload or its content, if anything.
  const std::string& error() const { return error_; }

 private:
  struct Job {
    v1::ReloadRequest request;
    codec::Reply<v1::ReloadResponse> reply;
  };

  // What the reader's loop hands over.
  struct Read {
    content::LoadResult content;
    std::shared_ptr<nav::Router> router;  // For its world, if it has one.
  };

  // What becomes of all that the game has set.
  struct Migration {
    store::Edits edits;
    sim::Directions directions;
    std::vector<std::string> warnings;
  };

  void BeginNext();
  void OnRead(const Read& read);
  void AnswerDryRun(const Read& read, sim::WarmUp warm_up, codec::Reply<v1::ReloadResponse> reply);
  void RecordOutcome(const absl::StatusOr<v1::ReloadResponse>& outcome);
  bool IsChanged(const sim::World& world) const;
  Migration MigrationTo(const sim::World& world) const;
  WarmUps WarmUpsFor(const Read& read) const;
  absl::StatusOr<Change> Prepare(const Read& read, v1::ReloadResponse& response) const;

  Parts parts_;
  std::deque<Job> waiting_;
  bool busy_ = false;
  std::string error_;
  absl::Status refusal_;  // As given to RefuseWaiting.
};

}  // namespace belfry::engine
