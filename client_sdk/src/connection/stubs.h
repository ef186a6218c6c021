#pragma once

#include "belfry/v1/director_service.grpc.pb.h"
#include "belfry/v1/world_service.grpc.pb.h"

namespace belfry {

using WorldStub = v1::WorldService::Stub;
using DirectorStub = v1::DirectorService::Stub;

}  // namespace belfry
