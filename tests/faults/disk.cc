#include "faults/disk.h"

#include <sqlite3.h>

#include <algorithm>
#include <set>
#include <utility>

namespace belfry::faults {
namespace {

constexpr size_t kSectorBytes = 512;
constexpr const char* kSuffixes[] = {"", "-wal", "-journal"};

// With no bytes, it makes `offset` the file's size.
struct Edit {
  size_t offset;
  std::string bytes;
};

void Apply(const Edit& edit, std::string& content) {
  const size_t end = edit.offset + edit.bytes.size();
  if (edit.bytes.empty() || end > content.size()) content.resize(end);
  content.replace(edit.offset, edit.bytes.size(), edit.bytes);
}

// Applies all of it, or only some of its sectors.
void Tear(const Edit& edit, test::SeededRandom& rng, std::string& content) {
  if (edit.bytes.empty() || !rng.OneIn(4)) return Apply(edit, content);
  for (size_t at = 0; at < edit.bytes.size();) {
    const size_t count = kSectorBytes - (edit.offset + at) % kSectorBytes;
    if (rng.OneIn(2)) Apply({edit.offset + at, edit.bytes.substr(at, count)}, content);
    at += count;
  }
}

}  // namespace

struct Disk::File {
  void Make(Edit edit) {
    Apply(edit, seen);
    unsynced.push_back(std::move(edit));
  }

  std::string name;
  std::string seen;
  std::string saved;
  std::vector<Edit> unsynced;
  bool syncs_folder = false;  // SQLite does that with the first sync of a file that it has opened.
};

const char* NameOf(Fault fault) {
  constexpr const char* kNames[] = {"power cut", "kill", "one error", "errors", "full disk"};
  return kNames[static_cast<size_t>(fault)];
}

int Disk::Open(const std::string& name, Handle& file) {
  if (Fails(name, Has(name) ? Step::kRead : Step::kGrow)) return SQLITE_CANTOPEN;
  file = Has(name) ? folder_[name] : std::make_shared<File>(File{.name = name});
  file->syncs_folder = true;
  if (!name.empty()) folder_[name] = file;
  return SQLITE_OK;
}

int Disk::Delete(const std::string& name, bool sync_folder) {
  if (Fails(name, Step::kChange)) return SQLITE_IOERR_DELETE;
  if (folder_.erase(name) == 0) return SQLITE_IOERR_DELETE_NOENT;
  if (sync_folder && !name.starts_with(kSafeFolder)) saved_folder_ = folder_;
  return SQLITE_OK;
}

int Disk::Read(const File& file, std::span<char> into, int64_t offset) {
  if (Fails(file.name, Step::kRead)) return SQLITE_IOERR_READ;
  const size_t count = offset < SizeOf(file) ? file.seen.copy(into.data(), into.size(), offset) : 0;
  std::ranges::fill(into.subspan(count), 0);
  return count == into.size() ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

int Disk::Write(File& file, std::string_view bytes, int64_t offset) {
  const bool grows = offset + std::ssize(bytes) > SizeOf(file);
  const bool fails = Fails(file.name, grows ? Step::kGrow : Step::kChange);
  const bool is_full = lasting_fault_ == Fault::kFull;
  if (fails) {
    const int64_t room = std::max<int64_t>(0, SizeOf(file) - offset);
    bytes = bytes.substr(0, is_full ? room : rng_.Below(std::ssize(bytes)));
  }
  if (!bytes.empty() && !(fails && down_))
    file.Make({static_cast<size_t>(offset), std::string(bytes)});
  if (!fails) return SQLITE_OK;
  return is_full ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

int Disk::Truncate(File& file, int64_t size) {
  if (Fails(file.name, Step::kChange)) return SQLITE_IOERR_TRUNCATE;
  file.Make({static_cast<size_t>(size), ""});
  return SQLITE_OK;
}

int Disk::Sync(File& file) {
  if (std::exchange(next_sync_fails_, false)) Inject(Fault::kOneError);
  const bool fails = Fails(file.name, Step::kChange);
  if (fails && down_) return SQLITE_IOERR_FSYNC;
  if (drops_syncs) return SQLITE_OK;
  for (const Edit& edit : std::exchange(file.unsynced, {})) {
    if (!fails || edit.bytes.empty() || rng_.OneIn(2)) Apply(edit, file.saved);
  }
  if (fails) return SQLITE_IOERR_FSYNC;
  if (std::exchange(file.syncs_folder, false) && !file.name.starts_with(kSafeFolder))
    saved_folder_ = folder_;
  return SQLITE_OK;
}

int64_t Disk::SizeOf(const File& file) { return std::ssize(file.seen); }

void Disk::Put(const std::string& name, const std::string& bytes) {
  for (const char* suffix : kSuffixes) folder_.erase(name + suffix);
  folder_[name] = std::make_shared<File>(File{.name = name, .seen = bytes});
}

void Disk::Copy(const std::string& database, const std::string& to) {
  for (const char* suffix : kSuffixes) {
    folder_.erase(to + suffix);
    if (!Has(database + suffix)) continue;
    folder_[to + suffix] =
        std::make_shared<File>(File{.name = to + suffix, .seen = folder_[database + suffix]->seen});
  }
}

void Disk::Inject(Fault fault) {
  ++injected_[fault];
  if (fault == Fault::kPowerCut) CutPower();
  if (fault == Fault::kPowerCut || fault == Fault::kKill) {
    down_ = true;
  } else {
    lasting_fault_ = fault;
  }
}

void Disk::Repair() {
  lasting_fault_.reset();
  planned_.reset();
}

bool Disk::Fails(const std::string& name, Step step) {
  if (faults_suspended || name.starts_with(kSafeFolder)) return false;
  if (down_) return true;
  if (planned_ && planned_->step == steps_) Inject(planned_->fault);
  ++steps_;
  const bool fails = down_ || lasting_fault_ == Fault::kOneError ||
                     (lasting_fault_ == Fault::kErrors && step != Step::kRead) ||
                     (lasting_fault_ == Fault::kFull && step == Step::kGrow);
  if (lasting_fault_ == Fault::kOneError) lasting_fault_.reset();
  if (fails) ++failed_steps_;
  return fails;
}

void Disk::CutPower() {
  std::set<std::string> names;
  for (const auto* folder : {&folder_, &saved_folder_}) {
    for (const auto& [name, file] : *folder) names.insert(name);
  }
  // Each cut has its own odds, so that some keep all and some nothing.
  const int64_t quarters_kept = rng_.Below(5);
  for (const std::string& name : names) {
    if (name.starts_with(kSafeFolder)) continue;
    const Handle file = (rng_.OneIn(2) ? folder_ : saved_folder_)[name];
    folder_.erase(name);
    if (!file) continue;
    for (const Edit& edit : std::exchange(file->unsynced, {})) {
      if (rng_.Below(4) < quarters_kept) Tear(edit, rng_, file->saved);
    }
    file->seen = file->saved;
    folder_[name] = file;
  }
  saved_folder_ = folder_;
}

}  // namespace belfry::faults
