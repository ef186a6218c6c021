#pragma once

#include <belfry/client.h>

#include <chrono>
#include <string>

#include "safety/caller.h"
#include "system/program.h"

namespace belfry::test {

// Where a guarded shard's secrets are. It is a base, so as to be there before the shard starts.
struct SecretsFolder {
  std::string keys() const { return secrets.path() / "keys"; }
  std::string certificate_file() const { return secrets.path() / "cert.pem"; }
  std::string key_file() const { return secrets.path() / "key.pem"; }

  ScratchFolder secrets;
};

// A shard as it would face the internet: with keys, TLS, HTTP and a port for monitors.
class GuardedShard : public SecretsFolder, public LiveShard {
 public:
  explicit GuardedShard(const std::string& content = Village(),
                        const Arguments& flags = {"--paused"});

  // Signed with the newest key. `role` is "player", "director" or "admin".
  std::string Token(const std::string& role, const std::string& subject,
                    std::chrono::milliseconds life = std::chrono::hours(1)) const;

  Caller With(const std::string& token) const {
    return {address(), ReadFile(certificate_file()), token};
  }
  Caller Player(const std::string& id) const { return With(Token("player", id)); }
  Caller Admin() const { return With(Token("admin", "olga")); }
  ClientOptions Options(const std::string& token = "") const;

  // A command, with TLS and an admin's token.
  Finished AsAdmin(Arguments arguments) const;

  HttpRequest Http(const std::string& path, const std::string& token = "") const;
  HttpAnswer Post(const std::string& method, const std::string& json,
                  const std::string& token) const;

  // From the port for monitors.
  HttpAnswer Probe(const std::string& path) const { return Fetch({monitor_url_ + path}); }
  double Metric(const std::string& series) const { return MetricIn(Probe("metrics").body, series); }

 private:
  std::string http_url_;
  std::string monitor_url_;
};

// BeginTalk's request for a player who stands beside the miller, as he is at 11:00.
std::string TalkToMiller(const std::string& player);

}  // namespace belfry::test
