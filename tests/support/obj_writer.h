#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace belfry::test {

// Writes a level as an OBJ file in metres with y up, from points in Belfry's millimetres and axes.
class ObjWriter {
 public:
  struct At {
    int32_t x = 0;
    int32_t y = 0;
    int32_t z = 0;
  };

  ObjWriter& Object(const std::string& name) { return Line("o " + name); }
  ObjWriter& Material(const std::string& name) { return Line("usemtl " + name); }

  // Anticlockwise from the front.
  ObjWriter& Face(std::initializer_list<At> corners) {
    std::string face = "f";
    auto index = -static_cast<int>(corners.size());
    for (const At& at : corners) {
      Line("v " + Metres(at.x) + " " + Metres(at.z) + " " + Metres(-at.y));
      face += " " + std::to_string(index++);
    }
    return Line(face);
  }

  // A rectangle that slopes from `low.z` in the west to `high.z` in the east.
  ObjWriter& Floor(At low, At high) {
    return Face({low, {high.x, low.y, high.z}, high, {low.x, high.y, low.z}});
  }

  // A wall with no thickness, from the foot of one end to the top of the other.
  ObjWriter& Wall(At foot, At top) {
    return Face({foot, {top.x, top.y, foot.z}, top, {foot.x, foot.y, top.z}});
  }

  ObjWriter& Block(At low, At high) {
    Wall(low, {high.x, low.y, high.z}).Wall({high.x, low.y, low.z}, high);
    Wall({high.x, high.y, low.z}, {low.x, high.y, high.z});
    Wall({low.x, high.y, low.z}, {low.x, low.y, high.z});
    Face({low, {low.x, high.y, low.z}, {high.x, high.y, low.z}, {high.x, low.y, low.z}});
    return Floor({low.x, low.y, high.z}, high);
  }

  // Solid steps that rise to the east.
  ObjWriter& Stairs(At low, At high, int32_t steps) {
    for (int32_t step = 0; step < steps; ++step) {
      Block({low.x + (high.x - low.x) * step / steps, low.y, low.z},
            {low.x + (high.x - low.x) * (step + 1) / steps, high.y,
             low.z + (high.z - low.z) * (step + 1) / steps});
    }
    return *this;
  }

  const std::string& text() const { return text_; }

 private:
  static std::string Metres(int32_t mm) { return std::to_string(mm / 1000.0); }

  ObjWriter& Line(const std::string& line) {
    text_ += line + "\n";
    return *this;
  }

  std::string text_;
};

// A yard of 16 by 8 m. Stairs along its south side, from x = 2 m to 7 m, lead to a loft 3 m above
// its east part.
inline ObjWriter YardWithLoft() {
  ObjWriter obj;
  obj.Object("Yard").Floor({0, 0, 0}, {16'000, 8000, 0});
  obj.Object("Stairs").Stairs({2000, 0, 0}, {7000, 1500, 3000}, 17);
  obj.Object("Loft").Block({7000, 0, 2800}, {16'000, 8000, 3000});
  return obj;
}

}  // namespace belfry::test
