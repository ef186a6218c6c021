#pragma once

#include <optional>
#include <vector>

#include "content/json/fields.h"
#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// These read documents of the kinds "marker", "road" and "room".
MarkerDraft ReadMarker(const Value& document);
RoadDraft ReadRoad(const Value& document);
RoomDraft ReadRoom(const Value& document);

// The rest read fields that levels and gates have too. `owner` is what messages call the document.

// `space`, at the document if it is left out.
Name ReadSpaceName(const Value& document, const Fields& fields);
std::vector<Corner> ReadOutline(const Value& list, const std::vector<Value>& corners,
                                const char* owner);
std::optional<Storey> ReadHeight(const Value& list, const char* owner);
std::optional<TileDraft> ReadTile(const Value& value);

// A seat's `for` and a marker's `queue`, as their drafts hold them.
std::optional<Choices> ReadSeatModes(const Value& list);
std::optional<Location> ReadQueue(const Value& queue);

}  // namespace belfry::content
