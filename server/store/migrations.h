#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "store/sqlite.h"

namespace belfry::store {

// The schema migrations in migrations/, in order. A database's user_version is how many it has had.
std::span<const std::string_view> Migrations();

int64_t SchemaVersion(Connection& connection);

// Applies those of `migrations` that the database has not had, in the caller's transaction.
void Migrate(Connection& connection, std::span<const std::string_view> migrations);

}  // namespace belfry::store
