"""Prints what a narrator should know of the scene at a marker, each time it changes.

It runs on stubs that are generated from Belfry's proto files: see docs/python.md.
"""

import argparse
import os
import sys
from itertools import islice
from pathlib import Path
from typing import Iterator

import grpc
from belfry.v1 import geometry_pb2, map_pb2, scene_pb2, world_service_pb2_grpc

World = world_service_pb2_grpc.WorldServiceStub

TOKEN = os.environ.get("BELFRY_TOKEN", "").strip()
METADATA = [("authorization", f"Bearer {TOKEN}")] if TOKEN else []


def connect(address: str, ca: Path | None) -> World:
    if ca is None:
        return World(grpc.insecure_channel(address))
    trust = grpc.ssl_channel_credentials(ca.read_bytes())
    return World(grpc.secure_channel(address, trust))


def position_of(world: World, marker_id: str) -> geometry_pb2.Point:
    request = map_pb2.GetMapRequest()
    while True:
        page: map_pb2.GetMapResponse = world.GetMap(request, 10, METADATA)
        for marker in page.markers:
            if marker.id == marker_id:
                return marker.position
        if not page.next_page_token:
            sys.exit(f'error: {page.world_id} has no marker "{marker_id}"')
        request.page_token = page.next_page_token


def scenes(world: World, viewpoint: scene_pb2.Viewpoint) -> Iterator[scene_pb2.Scene]:
    request = scene_pb2.WatchSceneRequest(viewpoint=viewpoint)
    for message in world.WatchScene(request, metadata=METADATA):
        if message.HasField("scene"):  # Any other is a heartbeat.
            yield message.scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("marker")
    parser.add_argument("--player", default="you")
    parser.add_argument("--scenes", type=int, help="stop after so many")
    parser.add_argument(
        "--server", default=os.getenv("BELFRY_SERVER", "127.0.0.1:7420")
    )
    parser.add_argument("--ca", type=Path, help="use TLS, and trust this certificate")
    flags = parser.parse_args()
    if flags.scenes is not None and flags.scenes < 1:
        sys.exit("error: --scenes must be 1 or more")
    if not (TOKEN.isascii() and TOKEN.isprintable()):
        sys.exit("error: BELFRY_TOKEN holds no access token")

    try:
        world = connect(flags.server, flags.ca)
        position = position_of(world, flags.marker)
        viewpoint = scene_pb2.Viewpoint(player_id=flags.player, position=position)
        for scene in islice(scenes(world, viewpoint), flags.scenes):
            print(scene.text, flush=True)
    except grpc.RpcError as error:
        sys.exit(f"error: {error.code().name} from {flags.server}: {error.details()}")
    except OSError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
