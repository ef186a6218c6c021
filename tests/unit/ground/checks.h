#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <stdexcept>
#include <vector>

#include "ground/build.h"
#include "ground/mesh.h"
#include "ground/outline.h"

// Brute-force checks of a Mesh. They share no code with its builders.
namespace belfry::ground {

// Throws if there is none, which fails the test.
inline Position Found(const std::optional<Position>& position) {
  if (!position) throw std::runtime_error("there is no ground there");
  return *position;
}

// Seeded, and the same with every standard library.
class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  int32_t Between(int32_t low, int32_t high) {
    return static_cast<int32_t>(low + static_cast<int64_t>(engine_() % (high - low + 1)));
  }

 private:
  std::mt19937 engine_;
};

Outline Rectangle(int32_t left, int32_t bottom, int32_t right, int32_t top);

// Builds a mesh, and checks it with ExpectSound().
Mesh Built(const FlatMap& map, const Markings& markings = {});
Mesh Built(const std::vector<Face>& faces, const Markings& markings = {});

// Triangles are anticlockwise, neighbours agree, and each vertex has one fan. A flat mesh is also
// Delaunay and has no needless vertex.
void ExpectSound(const Mesh& mesh);

double AreaOf(const Mesh& mesh);  // Square millimetres.
double WallLengthOf(const Mesh& mesh);

// Every triangle that contains the point from above.
std::vector<Triangle> TrianglesAt(const Mesh& mesh, Corner point);

bool IsInside(const Outline& outline, Corner point);  // By the winding number.
double DistanceToSegment(Corner point, Corner from, Corner to);
double DistanceToRim(const Outline& outline, Corner point);

// Where a straight walk ends, with every gate closed.
std::optional<Position> WalkStraight(const Mesh& mesh, const Point& from, const Point& to);

// Whether any walk joins two points of the ground, with every gate closed.
bool AreJoined(const Mesh& mesh, const Point& from, const Point& to);

}  // namespace belfry::ground
