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

// Hot reload: reads the content and compares it with the running world's on the reader's loop, and
// submits it to the command queue like any other change. Reloads run one at a time, since each
// builds on the world before it.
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
    ExclusiveTasks& tasks;
    OperationRunner& operations;
    std::function<void()> on_reloaded;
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
    std::shared_ptr<const sim::ContentEdit> edit;  // Null unless it is usable and has changed.
  };

  // What becomes of the NPCs and of all that the game has set.
  struct Migration {
    store::Edits edits;
    std::shared_ptr<sim::ReloadPlan> plan;
    std::vector<std::string> warnings;
  };

  void BeginNext();
  void OnRead(const std::shared_ptr<Read>& read);
  absl::StatusOr<v1::ReloadResponse> DryRun(const Read& read) const;
  void RecordOutcome(const absl::StatusOr<v1::ReloadResponse>& outcome);
  Migration MigrationFor(const std::shared_ptr<const sim::ContentEdit>& edit) const;
  absl::StatusOr<Change> Prepare(const Read& read, v1::ReloadResponse& response) const;

  Parts parts_;
  std::deque<Job> waiting_;
  bool busy_ = false;
  std::string error_;
  absl::Status refusal_;  // As given to RefuseWaiting.
};

}  // namespace belfry::engine
