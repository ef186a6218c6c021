#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/seeded_random.h"

namespace belfry::faults {

enum class Fault : uint8_t {
  kPowerCut,  // The process dies, and any of the sectors that were not synced may be lost.
  kKill,      // The process dies, and what it wrote is still on its way to the disk.
  kOneError,  // One step fails.
  kErrors,    // Every step but a read fails, until Repair.
  kFull,      // No file can grow, until Repair.
};

inline constexpr Fault kFaults[] = {Fault::kPowerCut, Fault::kKill, Fault::kOneError,
                                    Fault::kErrors, Fault::kFull};

const char* NameOf(Fault fault);

// An in-memory file system with no stronger guarantees than Linux gives. A write that fails may
// have been made in part. A sync that fails may leave writes readable that no later sync will save.
//
// Each call that returns one of SQLite's codes is a step, and a fault can be injected at any of
// them. Files in kSafeFolder take no steps, and never fail.
class Disk {
 public:
  static constexpr char kSafeFolder[] = "/safe/";

  struct File;
  using Handle = std::shared_ptr<File>;

  explicit Disk(test::SeededRandom rng) : rng_(rng) {}

  // A file with no name is a temporary one.
  int Open(const std::string& name, Handle& file);
  int Delete(const std::string& name, bool sync_folder);
  int Read(const File& file, std::span<char> into, int64_t offset);
  int Write(File& file, std::string_view bytes, int64_t offset);
  int Truncate(File& file, int64_t size);
  int Sync(File& file);

  static int64_t SizeOf(const File& file);
  bool Has(const std::string& name) const { return folder_.contains(name); }

  // These take no steps. A copy is of a database with the files beside it, as a reader sees them.
  void Put(const std::string& name, const std::string& bytes);
  void Copy(const std::string& database, const std::string& to);

  // `fault` is injected when `after` more steps have been taken, in place of any that was planned.
  void Plan(Fault fault, int64_t after) { planned_ = {fault, steps_ + after}; }
  void Inject(Fault fault);
  void FailNextSync() { next_sync_fails_ = true; }
  void Repair();

  // Whether the process is dead. Then every step fails and does nothing, until Boot.
  bool down() const { return down_; }
  void Boot() { down_ = false; }

  int64_t steps() const { return steps_; }
  int64_t failed_steps() const { return failed_steps_; }
  const std::map<Fault, int64_t>& injected() const { return injected_; }

  bool faults_suspended = false;  // While it is set, all files are as safe as those in kSafeFolder.
  bool drops_syncs = false;       // A sync saves nothing.

 private:
  enum class Step : uint8_t { kRead, kChange, kGrow };
  struct Planned {
    Fault fault;
    int64_t step;
  };

  bool Fails(const std::string& name, Step step);
  void CutPower();

  test::SeededRandom rng_;
  std::map<std::string, Handle> folder_;
  std::map<std::string, Handle> saved_folder_;
  std::optional<Planned> planned_;
  std::optional<Fault> lasting_fault_;
  bool next_sync_fails_ = false;
  bool down_ = false;
  int64_t steps_ = 0;
  int64_t failed_steps_ = 0;
  std::map<Fault, int64_t> injected_;
};

}  // namespace belfry::faults
