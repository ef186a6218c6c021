#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/dice.h"

namespace belfry::faults {

enum class Fault : uint8_t {
  kPowerCut,  // The process dies, and any of the sectors that were not synced may be lost.
  kKill,      // The process dies, and what it wrote is still on its way to the disk.
  kOneError,  // One step fails.
  kErrors,    // Every step but a read fails, until Mend.
  kFull,      // No file can grow, until Mend.
};

inline constexpr Fault kFaults[] = {Fault::kPowerCut, Fault::kKill, Fault::kOneError,
                                    Fault::kErrors, Fault::kFull};

const char* NameOf(Fault fault);

// Files in memory that keep no more promises than Linux does. A write that fails may have been made
// in part. A sync that fails may leave writes readable that no later sync will save.
//
// Each call that returns one of SQLite's codes is a step, and a fault can strike at any of them.
// Files in kSafeFolder take no steps, and never fail.
class Disk {
 public:
  static constexpr char kSafeFolder[] = "/safe/";

  struct File;
  using Handle = std::shared_ptr<File>;

  explicit Disk(test::Dice dice) : dice_(dice) {}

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

  // `fault` strikes when `after` more steps have been taken, in place of any that was planned.
  void Plan(Fault fault, int64_t after) { planned_ = {fault, steps_ + after}; }
  void Strike(Fault fault);
  void FailNextSync() { next_sync_fails_ = true; }
  void Mend();

  // Whether the process is dead. Then every step fails and does nothing, until Boot.
  bool down() const { return down_; }
  void Boot() { down_ = false; }

  int64_t steps() const { return steps_; }
  int64_t failed_steps() const { return failed_steps_; }
  const std::map<Fault, int64_t>& struck() const { return struck_; }

  bool spared = false;  // While it is set, all files are as safe as those in kSafeFolder.
  bool lies = false;    // A sync saves nothing.

 private:
  enum class Step : uint8_t { kRead, kChange, kGrow };
  struct Planned {
    Fault fault;
    int64_t step;
  };

  bool Fails(const std::string& name, Step step);
  void CutPower();

  test::Dice dice_;
  std::map<std::string, Handle> folder_;
  std::map<std::string, Handle> saved_folder_;
  std::optional<Planned> planned_;
  std::optional<Fault> ailment_;
  bool next_sync_fails_ = false;
  bool down_ = false;
  int64_t steps_ = 0;
  int64_t failed_steps_ = 0;
  std::map<Fault, int64_t> struck_;
};

}  // namespace belfry::faults
