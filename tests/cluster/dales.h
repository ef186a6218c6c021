#pragma once

#include <belfry/client.h>

#include <memory>
#include <string>

#include "cluster/etcd.h"

namespace belfry::test {

// `belfry serve` for one zone of worlds/dales, with TLS and tokens, and an admin's client of it.
class Dale {
 public:
  Dale(const Etcd& etcd, std::string zone, Arguments flags = {});

  // Without waiting for it to serve.
  void Launch();
  void Start();
  int Stop(int signal);

  Program& program() { return *program_; }
  const std::string& address() const { return address_; }
  std::string database() const { return folder_.path() / "shard.db"; }
  Director& director() { return client->director(); }
  ClientOptions Options(const std::string& token_words) const;
  Finished Run(Arguments arguments) const;
  Arguments Variables() const;  // Those that the shard runs with.

  std::string world = BELFRY_SOURCE_DIR "/worlds/dales";  // For the next launch.
  std::unique_ptr<Client> client;

 private:
  const Etcd& etcd_;
  std::string zone_;
  Arguments flags_;
  ScratchFolder folder_;
  std::string address_;
  std::unique_ptr<Program> program_;
};

}  // namespace belfry::test
