#pragma once

#include <json/value.h>
#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/eventually.h"
#include "support/scratch_folder.h"
#include "support/village.h"

namespace belfry::test {

using Arguments = std::vector<std::string>;

struct Finished {
  int status;
  std::string out;
  std::string err;

  Json::Value Json() const;
};

// A running program, which is killed with this object or with the test. It inherits no BELFRY_*
// variable.
class Program {
 public:
  explicit Program(const Arguments& arguments, const Arguments& environment = {},
                   const char* path = BELFRY_PROGRAM);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  bool HasExited();

  // The exit status, or 128 and the signal that ended it. -1 if it does not end.
  int Wait();
  Finished Finish() { return {Wait(), out(), err()}; }

  std::string out() const { return ReadFile(folder_.path() / "out"); }
  std::string err() const { return ReadFile(folder_.path() / "err"); }

  // Waits until its standard output holds `text`.
  [[nodiscard]] bool Prints(const std::string& text) const;

  // The same for its standard error.
  [[nodiscard]] bool Logs(const std::string& text) const;

 private:
  ScratchFolder folder_;
  pid_t pid_;
  std::optional<int> status_;
};

// Runs `belfry` to its end.
Finished Belfry(const Arguments& arguments);

// `belfry serve` with a world and a database of its own, on a free port that it keeps over
// restarts.
class LiveShard {
 public:
  explicit LiveShard(const std::string& content = Village(), Arguments flags = {});

  void Start();
  int Stop(int signal);

  // Replaces the text of the world's one file.
  void Edit(const std::string& content) const { folder_.Write("world/world.json", content); }

  const std::string& address() const { return address_; }
  std::string world() const { return folder_.path() / "world"; }
  std::string database() const { return folder_.path() / "shard.db"; }
  Program& program() { return *program_; }

  // A client command for this shard, and its result.
  Arguments Command(Arguments arguments) const;
  Finished Run(const Arguments& arguments) const { return Belfry(Command(arguments)); }

 private:
  ScratchFolder folder_;
  Arguments flags_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Program> program_;
};

// The address in the log line that starts with `words`, once `server` has logged it.
std::string LoggedAddress(Program& server, const std::string& words = "serving");

}  // namespace belfry::test
