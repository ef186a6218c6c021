#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "belfry/v1/tile_map.pb.h"
#include "content/model/world.h"

namespace belfry::api {

// Reads one page of a picture file, and blocks. The reply is the same, and empty, for a file that
// is missing, unreadable, too large or no picture, so it tells nothing of any other file.
absl::StatusOr<v1::GetPictureResponse> ReadPicturePage(const std::string& path,
                                                       const std::string& page_token,
                                                       const content::World& world);

}  // namespace belfry::api
