#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace belfry::access {

struct Key;

// Each may do all that the one before it may.
enum class Role : uint8_t { kPlayer, kDirector, kAdmin };

const char* NameOf(Role role);
std::optional<Role> RoleNamed(const std::string& name);

// The least role that may call a service, by its full name. gRPC's own services need none.
std::optional<Role> LeastRoleFor(const std::string& service);

using WallTime = std::chrono::sys_time<std::chrono::milliseconds>;
WallTime WallNow();

// What an access token says of whoever bears it.
struct Claims {
  Role role = Role::kPlayer;
  std::string subject;  // A player's id, or a name for the audit log.
  WallTime expires = WallTime::max();
  std::weak_ptr<const Key> key;  // That signed it. It is gone once the key has been removed.
};

// What is wrong with a subject, as "must be …", or nothing.
std::string SubjectProblem(const std::string& subject);

}  // namespace belfry::access
