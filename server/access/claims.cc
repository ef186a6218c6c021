#include "access/claims.h"

#include "base/utf8.h"

namespace belfry::access {
namespace {

constexpr const char* kRoleNames[] = {"player", "director", "admin"};
constexpr size_t kMaxSubjectBytes = 128;  // As for any player's id.

}  // namespace

const char* NameOf(Role role) { return kRoleNames[static_cast<size_t>(role)]; }

std::optional<Role> RoleNamed(const std::string& name) {
  for (const Role role : {Role::kPlayer, Role::kDirector, Role::kAdmin}) {
    if (name == NameOf(role)) return role;
  }
  return std::nullopt;
}

std::optional<Role> LeastRoleFor(const std::string& service) {
  if (service.starts_with("grpc.")) return std::nullopt;
  if (service == "belfry.v1.WorldService") return Role::kPlayer;
  return service == "belfry.v1.DirectorService" ? Role::kDirector : Role::kAdmin;
}

WallTime WallNow() { return floor<std::chrono::milliseconds>(std::chrono::system_clock::now()); }

std::string SubjectProblem(const std::string& subject) {
  if (!subject.empty() && subject.size() <= kMaxSubjectBytes && base::Printable(subject) == subject)
    return "";
  return "must be from 1 to 128 bytes of text, without control characters";
}

}  // namespace belfry::access
