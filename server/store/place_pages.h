#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>

#include "store/records.h"
#include "store/sqlite.h"

// NPCs' places, of which each row of `place_pages` has a hundred or two in order of id. A row for
// each would make saving a large world several times slower.
namespace belfry::store {

// In order of id.
void ReadPlaces(Connection& connection, absl::FunctionRef<void(const PlaceRecord&)> visit);

// Of two places of one NPC, the later in the list counts. It is quickest for neighbouring ids.
void WritePlaces(Connection& connection, std::span<const PlaceRecord> places);
void ErasePlaces(Connection& connection, std::span<const std::string> npc_ids);

// The last step of the migration to schema 4: it empties and drops the table `places`.
void MovePlacesToPages(Connection& connection);

}  // namespace belfry::store
