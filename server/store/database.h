#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "store/files/open_files.h"
#include "store/players.h"
#include "store/records.h"
#include "store/sqlite.h"

namespace belfry::store {

// The state saved by an earlier run, except its places, which are streamed.
struct Saved {
  ShardRecord shard;
  ClockRecord clock;
  std::vector<DirectionRecord> directions;
  std::vector<MarkerRecord> markers;
};

// What a new run writes first.
struct Opening {
  ShardRecord shard;
  ClockRecord clock;
  Edits edits;
};

// What a restore needs to know of a database.
struct Summary {
  std::string world_id;
  std::string zone;
  // These are empty or unset if they are damaged, or its schema has none.
  std::string database_id;
  std::optional<Erasures> erasures;
};

// A shard's SQLite file, which no other process can open while this has it. Every error names the
// file and the cause. Use it from one thread at a time.
class Database {
 public:
  // A Loader gets the saved state (none in a new database) and a way to iterate over its places. It
  // returns what this run writes first, or an error to reject the database.
  using Places = absl::FunctionRef<void(absl::FunctionRef<void(const PlaceRecord&)>)>;
  using Loader = absl::FunctionRef<absl::StatusOr<Opening>(const std::optional<Saved>&, Places)>;

  // Opens or creates the file, migrates it, and has `load` read it, all in one transaction. A file
  // that is in use, damaged, not Belfry's, from a newer version or refused by `load` is left
  // exactly as it was.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& file,
                                                        Loader load);

  // Runs an integrity check on a file that no shard has open, and checks its schema version.
  static absl::Status Verify(const std::filesystem::path& file);

  // Reads a file that no shard has open, unchecked, so that most damage does not matter.
  static absl::StatusOr<Summary> Summarize(const std::filesystem::path& file);

  // Opens a file that no shard has open as a start would, edits it, and scrubs it.
  static absl::Status Amend(
      const std::filesystem::path& file, absl::FunctionRef<void(Players&)> edit_players,
      absl::FunctionRef<void(Opening&)> edit_opening = [](Opening&) {});

  // Absolute, and with no links.
  const std::filesystem::path& path() const { return files_.path(); }

  // Called with the duration of each commit.
  using CommitObserver = std::function<void(std::chrono::steady_clock::duration)>;
  void set_commit_observer(CommitObserver observer) { commit_observer_ = std::move(observer); }

  // The last write error. It is OK again only once a write has succeeded with space to spare.
  // Thread-safe.
  absl::Status write_status() const;

  // Writes all of `batch` durably, or none of it.
  absl::Status Commit(const Batch& batch);

  // Runs OpenFiles::Check, as each write does. Call it often, so that what has been committed is
  // soon safe again even if nothing is written.
  void CheckFiles();

  // Looks up an idempotency record by request id. Each is kept for at least a day.
  absl::StatusOr<std::optional<RequestRecord>> FindRequest(const std::string& id);

  // WritePlayers runs `work` in one durable transaction.
  absl::Status ReadPlayers(absl::FunctionRef<void(Players&)> work);
  absl::Status WritePlayers(absl::FunctionRef<void(Players&)> work);

  // Runs OpenFiles::Scrub, and if that fails, again after each commit. `compact` runs VACUUM first.
  absl::Status Scrub(bool compact);

  // For an online backup: returns the file's size. Until EndBackup or Scrub the file is a
  // consistent snapshot, and later commits stay in the WAL.
  absl::StatusOr<int64_t> BeginBackup();
  absl::StatusOr<std::string> ReadBackup(int64_t offset, int bytes);
  void EndBackup() { files_.Thaw(); }

 private:
  explicit Database(const std::filesystem::path& file);

  absl::Status Try(absl::FunctionRef<void()> work);
  absl::Status TryCheck();
  absl::Status Write(absl::FunctionRef<void()> work);
  absl::Status Transact(absl::FunctionRef<void()> work);
  void set_write_status(absl::Status status);
  Players& PreparedPlayers();
  absl::Status ProbeFreeSpace();
  absl::Status Inspect(const char* check);
  absl::Status Load(Loader load, bool may_be_empty);

  std::filesystem::path file_;  // As it was given, for messages.
  OpenFiles files_;
  Connection& connection_ = files_.connection();
  std::optional<Players> players_;  // Kept for its prepared statement.
  bool scrub_pending_ = false;
  CommitObserver commit_observer_;

  mutable std::mutex mutex_;  // Guards the one below.
  absl::Status write_status_;
};

}  // namespace belfry::store
