#pragma once

#include <string>

#include "app/serve_flags.h"

// What all commands share. Each subfolder has a header that declares its commands and their flags.
// The files in options/ fill the flags from the command line, and hold their help text. A command
// may throw UsageError.
namespace belfry::cli {

enum class Exit {
  kOk = 0,
  kFailed = 1,    // The shard refused or did not answer, or an expectation failed.
  kBadInput = 2,  // The command line, a scenario file or the content is wrong.
};

Exit RunCommandLine(int argc, char** argv);

Exit Serve(const app::ServeFlags& flags);

// The address of a running shard, and the credentials and TLS settings for it.
struct ConnectionFlags {
  std::string address = app::kDefaultAddress;
  std::string token;
  std::string token_file;
  std::string keys;
  std::string audience = "belfry";
  bool tls = false;
  std::string ca;
  std::string server_name;

  bool has_tls() const { return tls || !ca.empty() || !server_name.empty(); }
};

// The flags of every command that is a client of a running shard.
struct ClientFlags {
  ConnectionFlags server;
  bool json = false;
  std::string request_id;
};

}  // namespace belfry::cli
