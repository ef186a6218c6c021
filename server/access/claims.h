#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace belfry::access {

struct Key;

// Role-based access control: each role has all the permissions of the one before it.
enum class Role : uint8_t { kPlayer, kDirector, kAdmin };

const char* NameOf(Role role);
std::optional<Role> RoleNamed(const std::string& name);

// The least role that may call a service, by its full name. gRPC's own services need none.
std::optional<Role> LeastRoleFor(const std::string& service);

using WallTime = std::chrono::sys_time<std::chrono::milliseconds>;
WallTime WallNow();

// The claims of a bearer token (JWT).
struct Claims {
  Role role = Role::kPlayer;
  std::string subject;  // A player's id, or a name for the audit log.
  WallTime expires = WallTime::max();
  std::weak_ptr<const Key> key;  // The signing key. Expires when that key is removed.
};

// Why `subject` is invalid, as "must be …". Empty if it is valid.
std::string SubjectProblem(const std::string& subject);

}  // namespace belfry::access
