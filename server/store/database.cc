#include "store/database.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <sqlite3.h>

#include <utility>

#include "store/files/file_set.h"
#include "store/files/free_space.h"
#include "store/files/markers.h"
#include "store/migrations.h"
#include "store/place_pages.h"
#include "store/tables.h"

namespace belfry::store {
namespace {

constexpr int64_t kApplicationId = 0x42'4c'46'59;  // "BLFY"
constexpr int64_t kFirstFilteredSchema = 4;  // Earlier ones were written with their free space.
constexpr int64_t kFirstPagedSchema = 4;
constexpr int kSpareBytes = 256 * 1024;

constexpr const char* kSettings =
    "PRAGMA synchronous = FULL;"
    "PRAGMA secure_delete = ON;"              // So that an erased player is overwritten.
    "PRAGMA journal_size_limit = 67108864;";  // A backup lets the WAL grow.

absl::Status Damaged(const std::string& detail) {
  return absl::DataLossError(
      absl::StrCat("is damaged (", detail, "); restore a backup, or move it away to start anew"));
}

absl::Status Changed(const std::filesystem::path& path) {
  return absl::DataLossError(
      "or its -wal file was changed by another program while its shard ran. Restore a backup, or "
      "delete " +
      ChangedMarkerOf(path).string() +
      " to start from the files as they are. If the database is not the same as before, delete the "
      "-wal file too");
}

absl::Status ToStatus(const SqliteError& error) {
  switch (error.code()) {
    case SQLITE_BUSY:
      return absl::UnavailableError("is in use by another shard or program");
    case SQLITE_NOTADB:
      return absl::DataLossError("is damaged, or is not a SQLite file");
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:  // Our SQL is fixed, so the schema is not what its version says.
      return Damaged(error.what());
    default:
      return absl::UnavailableError(absl::StrCat("cannot be used: ", error.what()));
  }
}

absl::Status WithFileName(const std::filesystem::path& file, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat("database ", file.string(), " ", status.message())};
}

// These tables are not loaded at start, so query them to detect a bad schema early.
void CheckUnloadedTables(Connection& connection) {
  Players players(connection);
  players.Find("", "");
  players.Requests("", "", 1);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& file,
                                                         Loader load) {
  try {
    const std::filesystem::path path = FullPathOf(file);
    if (IsMarkedChanged(path)) return WithFileName(file, Changed(path));
    const absl::StatusOr<bool> is_being_made = BeginCreation(path);
    if (!is_being_made.ok())
      return WithFileName(file, Damaged(std::string(is_being_made.status().message())));
    std::unique_ptr<Database> database(new Database(file));
    absl::Status status = database->Inspect("quick_check");
    if (status.ok()) status = database->Load(load, *is_being_made);
    if (!status.ok()) return WithFileName(file, status);
    if (*is_being_made) EndCreation(path);
    database->files_.BeginWal();
    // A crash may have come between an erasure and its scrub.
    database->Scrub(/*compact=*/false).IgnoreError();
    return database;
  } catch (const SqliteError& error) {
    return WithFileName(file, ToStatus(error));
  }
}

absl::Status Database::Verify(const std::filesystem::path& file) {
  if (!HasBytes(file)) return WithFileName(file, absl::NotFoundError("is missing or empty"));
  try {
    Database database(file);
    if (SchemaVersion(database.connection_) == 0)
      return WithFileName(file, absl::FailedPreconditionError("is not Belfry's"));
    return WithFileName(file, database.Inspect("integrity_check"));
  } catch (const SqliteError& error) {
    return WithFileName(file, ToStatus(error));
  }
}

absl::StatusOr<Summary> Database::Summarize(const std::filesystem::path& file) {
  if (!HasBytes(file)) return WithFileName(file, absl::NotFoundError("is missing or empty"));
  try {
    Database database(file);
    Connection& connection = database.connection_;
    // Or SQLite would read nothing of a file that has been cut short.
    connection.Execute("PRAGMA writable_schema = ON");
    Statement shard(connection, "SELECT world_id, zone FROM shard");
    if (!shard.Step()) return WithFileName(file, Damaged("its world is missing"));
    Summary summary{std::string(shard.Bytes(0)), std::string(shard.Bytes(1))};
    // Schema 3 has neither of these.
    const auto read_more = [&] {
      summary.database_id = ReadShard(connection).value_or(ShardRecord()).database_id;
      summary.erasures = ReadErasures(connection);
    };
    database.Try(read_more).IgnoreError();
    return summary;
  } catch (const SqliteError& error) {
    return WithFileName(file, ToStatus(error));
  }
}

absl::Status Database::Amend(const std::filesystem::path& file,
                             absl::FunctionRef<void(Players&)> edit_players,
                             absl::FunctionRef<void(Opening&)> edit_opening) {
  if (!HasBytes(file)) return WithFileName(file, Damaged("it is missing or empty"));
  const auto database =
      Open(file, [&](const std::optional<Saved>& saved, Places) -> absl::StatusOr<Opening> {
        if (!saved) return absl::DataLossError("it is empty");
        Opening opening{saved->shard, saved->clock};
        edit_opening(opening);
        return opening;
      });
  const absl::Status edited =
      database.ok() ? (*database)->WritePlayers(edit_players) : database.status();
  return edited.ok() ? (*database)->Scrub(/*compact=*/false) : edited;
}

// The path is made absolute so that no name, such as ":memory:", means anything special.
Database::Database(const std::filesystem::path& file) : file_(file), files_(FullPathOf(file)) {}

absl::Status Database::write_status() const {
  const std::scoped_lock lock(mutex_);
  return write_status_;
}

absl::Status Database::Commit(const Batch& batch) {
  return Transact([&] {
    WriteClock(connection_, batch.clock);
    WritePlaces(connection_, batch.places);
    EraseExpired(connection_, batch.expired);
    WriteEdits(connection_, batch.edits);
    if (batch.request) WriteRequest(connection_, *batch.request, batch.clock.saved_at_unix_ms);
    if (batch.new_reply) WriteReply(connection_, *batch.new_reply);
  });
}

void Database::CheckFiles() {
  if (absl::Status checked = TryCheck(); !checked.ok()) set_write_status(std::move(checked));
}

absl::StatusOr<std::optional<RequestRecord>> Database::FindRequest(const std::string& id) {
  std::optional<RequestRecord> request;
  absl::Status status = Try([&] { request = ReadRequest(connection_, id); });
  if (!status.ok()) return status;
  return request;
}

absl::Status Database::ReadPlayers(absl::FunctionRef<void(Players&)> work) {
  return Try([&] { work(PreparedPlayers()); });
}

absl::Status Database::WritePlayers(absl::FunctionRef<void(Players&)> work) {
  return Transact([&] { work(PreparedPlayers()); });
}

Players& Database::PreparedPlayers() {
  return players_ ? *players_ : players_.emplace(connection_);
}

absl::Status Database::Scrub(bool compact) {
  scrub_pending_ = true;
  return Write([&] {
    if (compact) connection_.Execute("VACUUM");
    files_.Scrub();
    scrub_pending_ = false;
  });
}

absl::StatusOr<int64_t> Database::BeginBackup() {
  int64_t bytes = 0;
  absl::Status status = Write([&] { bytes = files_.Freeze(); });
  if (!status.ok()) return status;
  return bytes;
}

absl::StatusOr<std::string> Database::ReadBackup(int64_t offset, int bytes) {
  if (!files_.frozen()) {
    return WithFileName(file_,
                        absl::AbortedError("has had a player erased, or lost a file, meanwhile"));
  }
  std::string piece;
  absl::Status status = Try([&] { piece = connection_.database_file().Read(offset, bytes); });
  if (!status.ok()) return status;
  return piece;
}

absl::Status Database::Try(absl::FunctionRef<void()> work) {
  if (!files_.overwritten().ok()) return WithFileName(file_, files_.overwritten());
  try {
    work();
    return absl::OkStatus();
  } catch (const SqliteError& error) {
    return WithFileName(file_, ToStatus(error));
  }
}

absl::Status Database::TryCheck() {
  absl::Status checked;
  const absl::Status tried = Try([&] { checked = WithFileName(file_, files_.Check()); });
  return tried.ok() ? checked : tried;
}

// The files are checked afterwards too, so that nothing is acknowledged that went to a deleted one.
absl::Status Database::Write(absl::FunctionRef<void()> work) {
  absl::Status status = TryCheck();
  if (status.ok()) status = Try(work);
  return status.ok() ? TryCheck() : status;
}

absl::Status Database::Transact(absl::FunctionRef<void()> work) {
  const auto began = std::chrono::steady_clock::now();
  absl::Status status = Write([&] {
    Transaction transaction(connection_);
    work();
    transaction.Commit();
  });
  if (commit_observer_) commit_observer_(std::chrono::steady_clock::now() - began);

  // If only the fsync failed, the whole commit is in the WAL, and recovery would apply it. The
  // probe overwrites it.
  if (absl::IsUnavailable(status)) ProbeFreeSpace().IgnoreError();
  if (status.ok() && scrub_pending_) Scrub(/*compact=*/false).IgnoreError();
  set_write_status(status.ok() && !write_status().ok() ? ProbeFreeSpace() : status);
  return status;
}

void Database::set_write_status(absl::Status status) {
  const std::scoped_lock lock(mutex_);
  write_status_ = std::move(status);
}

// A small write may fit where a larger one has just failed. This flushes a large one to the WAL and
// rolls it back.
absl::Status Database::ProbeFreeSpace() {
  return Write([&] {
    const Transaction never_committed(connection_);
    connection_.Execute(absl::StrCat("CREATE TABLE room AS SELECT zeroblob(", kSpareBytes, ")"));
    connection_.Flush();
  });
}

// Whether this version of Belfry can use the file. It only reads.
absl::Status Database::Inspect(const char* check) {
  if (sqlite3_db_readonly(connection_.handle(), "main") == 1) {
    return absl::PermissionDeniedError("cannot be written by this user");
  }
  const int64_t version = SchemaVersion(connection_);
  const int64_t application = QueryInteger(connection_, "PRAGMA application_id");
  if (application == 0 && version == 0 &&
      QueryInteger(connection_, "SELECT count(*) FROM sqlite_schema") == 0) {
    return absl::OkStatus();
  }
  if (application != kApplicationId) return absl::FailedPreconditionError("is not Belfry's");
  if (version < 1) return Damaged("it has no schema version");
  if (version > std::ssize(Migrations())) {
    return absl::FailedPreconditionError(
        absl::StrCat("is from a newer version of Belfry: its schema is ", version,
                     ", and this version knows up to ", Migrations().size()));
  }
  if (QueryInteger(connection_, "PRAGMA auto_vacuum") != 0) {
    return absl::FailedPreconditionError(
        "has had auto_vacuum turned on; run \"PRAGMA auto_vacuum = NONE; VACUUM\" on it");
  }
  Statement checking(connection_, absl::StrCat("PRAGMA ", check, "(1)"));
  checking.Step();
  const std::string verdict(checking.Bytes(0));
  return verdict == "ok" ? absl::OkStatus() : Damaged(absl::StrReplaceAll(verdict, {{"\n", " "}}));
}

absl::Status Database::Load(Loader load, bool may_be_empty) {
  const int64_t version = SchemaVersion(connection_);
  const bool is_new = version == 0;
  if (is_new && !may_be_empty) return Damaged("it is empty");
  connection_.Execute(absl::StrCat(kSettings, "PRAGMA max_page_count = ", kMostPages));
  // Pages that spill from the cache would reach the disk even if the load is then refused.
  connection_.Execute("PRAGMA cache_spill = OFF");
  Transaction transaction(connection_);
  if (is_new) connection_.Execute(absl::StrCat("PRAGMA application_id = ", kApplicationId));
  Migrate(connection_, Migrations());
  if (version < kFirstPagedSchema) MovePlacesToPages(connection_);

  std::optional<Saved> before;
  if (!is_new) {
    const std::optional<ShardRecord> shard = ReadShard(connection_);
    const std::optional<ClockRecord> clock = ReadClock(connection_);
    if (!shard || !clock) return Damaged("its world or its clock is missing");
    before = Saved{*shard, *clock, ReadDirections(connection_), ReadMarkers(connection_)};
    CheckUnloadedTables(connection_);
  }
  const absl::StatusOr<Opening> now =
      load(before, [&](auto visit) { ReadPlaces(connection_, visit); });
  if (absl::IsDataLoss(now.status())) return Damaged(std::string(now.status().message()));
  if (!now.ok()) return now.status();

  files_.BeginWriting();
  if (!is_new && version < kFirstFilteredSchema) ZeroFreeSpace(connection_);
  WriteShard(connection_, now->shard);
  WriteClock(connection_, now->clock);
  WriteEdits(connection_, now->edits);
  transaction.Commit();
  connection_.Execute("PRAGMA cache_spill = ON");
  return absl::OkStatus();
}

}  // namespace belfry::store
