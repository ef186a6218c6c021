#include "safety/guarded_shard.h"

#include "access/token.h"

namespace belfry::test {
namespace {

Arguments SecurityFlags(const SecretsFolder& folder, Arguments flags) {
  flags.insert(flags.end(),
               {"--keys", folder.keys(), "--tls-cert", folder.certificate_file(), "--tls-key",
                folder.key_file(), "--make-secrets", "--http", "0", "--metrics", "0"});
  return flags;
}

}  // namespace

GuardedShard::GuardedShard(const std::string& content, const Arguments& flags)
    : LiveShard(content, SecurityFlags(*this, flags)),
      http_url_(LoggedAddress(program(), "the inspector")),
      monitor_url_(LoggedAddress(program(), "metrics")) {}

std::string GuardedShard::Token(const std::string& role, const std::string& subject,
                                std::chrono::milliseconds life) const {
  const access::WallTime now = access::WallNow();
  return access::Mint(
             {access::RoleNamed(role).value_or(access::Role::kPlayer), subject, now + life},
             "belfry", access::ReadSigningKey(keys(), "").value(), now)
      .value();
}

ClientOptions GuardedShard::Options(const std::string& token) const {
  return {.address = address(), .tls = TlsOptions{ReadFile(certificate_file())}, .token = token};
}

Finished GuardedShard::AsAdmin(Arguments arguments) const {
  arguments.insert(arguments.begin() + 1, {"--keys", keys(), "--ca", certificate_file()});
  return Run(arguments);
}

HttpRequest GuardedShard::Http(const std::string& path, const std::string& token) const {
  return {http_url_ + path, certificate_file(), token};
}

HttpAnswer GuardedShard::Post(const std::string& method, const std::string& json,
                              const std::string& token) const {
  HttpRequest request = Http("belfry.v1." + method, token);
  request.body = json;
  return Fetch(request);
}

std::string TalkToMiller(const std::string& player) {
  return "npc_id: 'v:miller' player_position { x_mm: 90000 } player_id: '" + player + "'";
}

}  // namespace belfry::test
