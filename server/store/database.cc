#include "store/database.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <sqlite3.h>

#include <algorithm>

#include "store/migrations.h"
#include "store/tables.h"

namespace belfry::store {
namespace {

constexpr int64_t kApplicationId = 0x42'4c'46'59;  // "BLFY"
constexpr int kPagesPerCheckpoint = 1000;          // SQLite's default.
constexpr int kSpareBytes = 256 * 1024;
constexpr int kWalChunkBytes = 64 * 1024;

absl::Status Damaged(const std::string& detail) {
  return absl::DataLossError(
      absl::StrCat("is damaged (", detail, "); restore a backup, or move it away to start anew"));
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

bool HasBytes(const std::filesystem::path& file) {
  std::error_code missing;
  return std::filesystem::file_size(file, missing) > 0 && !missing;
}

// Whether closing the connection checkpoints the WAL into the database file, as it does by default.
void SetCheckpointOnClose(Connection& connection, bool checkpoint) {
  sqlite3_db_config(connection.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, checkpoint ? 0 : 1,
                    nullptr);
}

// These tables are not loaded at start, so query them to detect a bad schema early.
void CheckUnloadedTables(Connection& connection) {
  Players players(connection);
  players.Find("", "");
  players.Requests("", "", 1);
}

// SQLite goes on writing to a file that has been deleted, and reports success.
bool HasMoved(Connection& connection) {
  int moved = 0;
  sqlite3_file_control(connection.handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

// After a failed fsync, Linux may keep pages readable in its cache and yet never write them. A WAL
// that an earlier process left so would be extended, and then end at the hole after a power cut.
// Rewriting it in place makes the next commit sync all of it.
void RewriteWal(Connection& connection) {
  sqlite3_file* log = nullptr;
  sqlite3_file_control(connection.handle(), "main", SQLITE_FCNTL_JOURNAL_POINTER,
                       static_cast<void*>(&log));
  if (log == nullptr || log->pMethods == nullptr) return;
  const auto check = [](int result) {
    if (result != SQLITE_OK) throw SqliteError(result, sqlite3_errstr(result));
  };
  sqlite3_int64 size = 0;
  check(log->pMethods->xFileSize(log, &size));
  std::string piece(kWalChunkBytes, '\0');
  for (sqlite3_int64 offset = 0; offset < size; offset += kWalChunkBytes) {
    const auto bytes = static_cast<int>(std::min<sqlite3_int64>(kWalChunkBytes, size - offset));
    check(log->pMethods->xRead(log, piece.data(), bytes, offset));
    check(log->pMethods->xWrite(log, piece.data(), bytes, offset));
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& file,
                                                         Loader load) {
  std::error_code unresolved;  // Then opening it will fail too, and say why.
  const bool has_wal = HasBytes(weakly_canonical(file, unresolved).string() + "-wal");
  // SQLite would take this for a new database, and delete the WAL.
  if (has_wal && !HasBytes(file)) {
    return WithFileName(file, Damaged("it is missing or empty, but its -wal file is not"));
  }
  try {
    std::unique_ptr<Database> database(new Database(file));
    SetCheckpointOnClose(database->connection_, !has_wal);
    absl::Status status = database->Inspect("quick_check");
    if (status.ok()) status = database->Load(load);
    if (!status.ok()) return WithFileName(file, status);
    SetCheckpointOnClose(database->connection_, true);
    database->connection_.Execute("PRAGMA journal_mode = WAL");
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

// The path is made absolute so that no name, such as ":memory:", means anything special.
Database::Database(const std::filesystem::path& file)
    : file_(file), connection_(std::filesystem::current_path() / file) {
  // One connection that never gives up its lock: that keeps other shards out, and avoids the WAL
  // race between connections in SQLite before 3.51.3.
  connection_.Execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL");
  connection_.Execute("PRAGMA secure_delete = ON");  // So that an erased player is overwritten.
  connection_.Execute("PRAGMA journal_size_limit = 67108864");  // A backup lets the WAL grow.
}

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
  });
}

absl::StatusOr<std::optional<RequestRecord>> Database::FindRequest(const std::string& id) {
  std::optional<RequestRecord> request;
  absl::Status status = Try([&] { request = ReadRequest(connection_, id); });
  if (!status.ok()) return status;
  return request;
}

absl::Status Database::ReadPlayers(absl::FunctionRef<void(Players&)> work) {
  return Try([&] {
    Players players(connection_);
    work(players);
  });
}

absl::Status Database::WritePlayers(absl::FunctionRef<void(Players&)> work) {
  return Transact([&] {
    Players players(connection_);
    work(players);
  });
}

absl::Status Database::Scrub(bool rewrite) {
  EndBackup();
  return Try([&] {
    if (rewrite) connection_.Execute("VACUUM");
    connection_.Execute("PRAGMA wal_checkpoint(TRUNCATE)");
  });
}

absl::StatusOr<int64_t> Database::BeginBackup() {
  int64_t bytes = 0;
  absl::Status status = Try([&] {
    connection_.Execute("PRAGMA wal_checkpoint(RESTART)");
    bytes = QueryInteger(connection_,
                         "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  });
  if (!status.ok()) return status;
  sqlite3_wal_autocheckpoint(connection_.handle(), 0);
  frozen_ = true;
  return bytes;
}

// Through SQLite's own handle: closing another would give up this process's lock on the file.
absl::StatusOr<std::string> Database::ReadBackup(int64_t offset, int bytes) {
  if (!frozen_) return WithFileName(file_, absl::AbortedError("has had a player erased meanwhile"));
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection_.handle(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  std::string piece(bytes, '\0');
  const int result = file->pMethods->xRead(file, piece.data(), bytes, offset);
  if (result == SQLITE_OK) return piece;
  return WithFileName(file_, ToStatus(SqliteError(result, sqlite3_errstr(result))));
}

void Database::EndBackup() {
  sqlite3_wal_autocheckpoint(connection_.handle(), kPagesPerCheckpoint);
  frozen_ = false;
}

absl::Status Database::Try(absl::FunctionRef<void()> work) {
  try {
    work();
    return absl::OkStatus();
  } catch (const SqliteError& error) {
    return WithFileName(file_, ToStatus(error));
  }
}

absl::Status Database::Transact(absl::FunctionRef<void()> work) {
  const auto began = std::chrono::steady_clock::now();
  const auto commit = [&] {
    Transaction transaction(connection_);
    work();
    transaction.Commit();
  };
  absl::Status status = HasMoved(connection_)
                            ? WithFileName(file_, absl::DataLossError("has been moved or deleted"))
                            : Try(commit);
  if (commit_observer_) commit_observer_(std::chrono::steady_clock::now() - began);

  // If only the fsync failed, the whole commit is in the WAL, and recovery would apply it. The
  // probe overwrites it.
  if (absl::IsUnavailable(status)) ProbeFreeSpace().IgnoreError();
  const absl::Status new_write_status =
      status.ok() && !write_status().ok() ? ProbeFreeSpace() : status;
  const std::scoped_lock lock(mutex_);
  write_status_ = new_write_status;
  return status;
}

// A small write may fit where a larger one has just failed. This flushes a large one to the WAL and
// rolls it back.
absl::Status Database::ProbeFreeSpace() {
  return Try([&] {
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
  Statement checking(connection_, absl::StrCat("PRAGMA ", check, "(1)"));
  checking.Step();
  const std::string verdict(checking.Bytes(0));
  return verdict == "ok" ? absl::OkStatus() : Damaged(absl::StrReplaceAll(verdict, {{"\n", " "}}));
}

absl::Status Database::Load(Loader load) {
  // Pages that spill from the cache would reach the disk even if the load is then refused.
  connection_.Execute("PRAGMA cache_spill = OFF");
  Transaction transaction(connection_);
  const bool is_new = SchemaVersion(connection_) == 0;
  if (is_new) connection_.Execute(absl::StrCat("PRAGMA application_id = ", kApplicationId));
  Migrate(connection_, Migrations());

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

  RewriteWal(connection_);
  WriteShard(connection_, now->shard);
  WriteClock(connection_, now->clock);
  WriteEdits(connection_, now->edits);
  transaction.Commit();
  connection_.Execute("PRAGMA cache_spill = ON");
  return absl::OkStatus();
}

}  // namespace belfry::store
