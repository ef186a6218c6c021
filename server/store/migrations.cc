#include "store/migrations.h"

#include <string>

namespace belfry::store {

std::span<const std::string_view> Migrations() {
  static constexpr std::string_view kMigrations[] = {
#include "migrations.inc"
  };
  return kMigrations;
}

int64_t SchemaVersion(Connection& connection) {
  return QueryInteger(connection, "PRAGMA user_version");
}

void Migrate(Connection& connection, std::span<const std::string_view> migrations) {
  for (int64_t version = SchemaVersion(connection); version < std::ssize(migrations); ++version) {
    connection.Execute(std::string(migrations[version]));
    connection.Execute("PRAGMA user_version = " + std::to_string(version + 1));
  }
}

}  // namespace belfry::store
