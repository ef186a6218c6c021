#pragma once

#include <absl/status/statusor.h>

#include <deque>
#include <string>

#include "api/handlers/levels/per_world.h"
#include "belfry/v1/level.pb.h"
#include "belfry/v1/tile_map.pb.h"
#include "codec/errors.h"
#include "codec/levels/picture_table.h"
#include "engine/options.h"
#include "sim/simulation.h"

namespace belfry::api {

// Handles the requests for levels, their ground, their tiles and the tiles' pictures. Pictures are
// read on the reader's loop.
// Not thread-safe: the shard's loop owns it.
class LevelHandler {
 public:
  LevelHandler(const sim::Simulation& simulation, engine::Loops loops)
      : simulation_(simulation), loops_(loops) {}

  absl::StatusOr<v1::ListLevelsResponse> List(const v1::ListLevelsRequest& request,
                                              bool with_files) const;
  absl::StatusOr<v1::GetGroundResponse> GetGround(const v1::GetGroundRequest& request) const;
  absl::StatusOr<v1::GetTilesResponse> GetTiles(const v1::GetTilesRequest& request);
  void GetPicture(const v1::GetPictureRequest& request, codec::Reply<v1::GetPictureResponse> reply);

  void RefuseWaiting(const absl::Status& why);

 private:
  absl::StatusOr<const content::Level*> LevelIn(const std::string& space) const;
  const codec::PictureTable& pictures() {
    return pictures_.Of(simulation_.context().shared_world());
  }

  const sim::Simulation& simulation_;
  engine::Loops loops_;
  PerWorld<codec::PictureTable> pictures_;
  std::deque<codec::Reply<v1::GetPictureResponse>> waiting_;  // In the order of their reads.
};

}  // namespace belfry::api
