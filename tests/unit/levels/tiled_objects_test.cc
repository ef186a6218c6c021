#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "unit/levels/tile_map_support.h"

namespace belfry::levels {
namespace {

using testing::HasSubstr;

constexpr char kIsometricGrid[] = R"(orientation="isometric" tilewidth="64" tileheight="32")";
constexpr char kChests[] = R"(<tileset name="chests" tilewidth="16" tileheight="32" columns="2">
  <image source="chests.png"/>
  <tile id="1" type="chest">
    <properties><property name="a" value="tile"/><property name="b" value="tile"/>
                <property name="c" value="tile"/></properties>
  </tile></tileset>)";

std::string Objects(const std::string& objects) {
  return "<objectgroup>" + objects + "</objectgroup>";
}

Object FirstObject(const std::string& map, OtherFiles others = {}) {
  return MapOf(map, std::move(others)).layers.at(0).objects.at(0);
}

Shape ShapeOfObject(const std::string& object) { return FirstObject(Tmx(Objects(object))).shape; }

TEST(TiledObjects, TurnAboutTheirPosition) {
  EXPECT_EQ(Show(ShapeOfObject(R"(<object x="16" y="16" width="32" height="16" rotation="90"/>)")),
            "1,1 1,3 0,3 0,1");
}

TEST(TiledObjects, HaveTheSamePointsInXmlAndJson) {
  const Shape xml = ShapeOfObject(R"(<object x="16"><polyline points="0,0 8,-8 16,0"/></object>)");
  EXPECT_EQ(Show(xml), "1,0 1.5,-0.5 2,0");
  EXPECT_FALSE(xml.is_closed());
  EXPECT_EQ(xml, FirstObject(Tmj(R"("layers": [{"type": "objectgroup", "objects": [{"x": 16,
    "ellipse": false, "polyline": [{"x": 0, "y": 0}, {"x": 8, "y": -8}, {"x": 16, "y": 0}]}]}])"))
                     .shape);
}

TEST(TiledObjects, ThatCoverNoGroundArePointsOrLines) {
  EXPECT_EQ(ShapeOfObject(R"(<object x="8" y="8"/>)"), (Shape{Shape::Kind::kPoint, {{0.5, 0.5}}}));
  EXPECT_EQ(ShapeOfObject(R"(<object width="32"/>)").kind, Shape::Kind::kPolyline);
  EXPECT_EQ(Show(ShapeOfObject(R"(<object width="32" height="32"><text>Note</text></object>)")),
            "1,1");
}

TEST(TiledObjects, ThatAreCurvedLieWithinTheirPolygons) {
  const Shape circle = ShapeOfObject(R"(<object width="32" height="32"><ellipse/></object>)");
  for (size_t at = 0; at < circle.points.size(); ++at) {
    const Vec middle = (circle.points[at] + circle.points[(at + 1) % circle.points.size()]) * 0.5;
    EXPECT_NEAR(std::hypot(middle.x - 1, middle.y - 1), 1, 1e-6);
  }
  const Shape capsule = ShapeOfObject(R"(<object width="32" height="96"><capsule/></object>)");
  EXPECT_EQ(CentreOf(capsule), (Vec{1, 3}));
  for (const Vec point : capsule.points) {
    EXPECT_NEAR(std::hypot(point.x - 1, point.y - std::clamp(point.y, 1.0, 5.0)), 1.01, 0.011);
  }
}

TEST(TiledObjects, LandExactlyOnCellEdgesWhateverTheTileSize) {
  const std::string map = Tmx(Objects(R"(<object x="49"/>)"), R"(tilewidth="49" tileheight="49")");
  EXPECT_EQ(FirstObject(map).position.x, 1);
}

TEST(TiledObjects, OfAnIsometricMapAreMeasuredInTileHeights) {
  const std::string object = R"(<object x="32" y="64" width="64" height="32"/>)";
  EXPECT_EQ(Show(FirstObject(Tmx(Objects(object), kIsometricGrid)).shape), "1,2 3,2 3,3 1,3");
}

TEST(TiledObjects, ThatAreTilesStandOnTheirPositionUnlessTheTilesetSaysOtherwise) {
  const auto shape = [](const std::string& alignment, const std::string& grid) {
    const std::string tileset = R"(<tileset firstgid="1" tilewidth="64" tileheight="32" )";
    return Show(
        FirstObject(Tmx(tileset + alignment + "/>" + Objects(R"(<object gid="1"/>)"), grid)).shape);
  };
  const std::string square = R"(tilewidth="32" tileheight="32")";
  EXPECT_EQ(shape("", square), "0,-1 2,-1 2,0 0,0");
  EXPECT_EQ(shape(R"(objectalignment="center")", square), "-1,-0.5 1,-0.5 1,0.5 -1,0.5");
  EXPECT_EQ(shape("", kIsometricGrid), "-1.5,-0.5 -0.5,-1.5 0.5,-0.5 -0.5,0.5");
}

TEST(TiledObjects, InheritFromTheirTemplateAndThenFromTheirTile) {
  const TileMap map =
      MapOf(Tmx(R"(<tileset firstgid="1" name="other"/>)" + Objects(R"(
 <object id="7" template="..\parts\old chest.tj" x="16" y="32" width="32">
   <properties><property name="a" value="own"/></properties></object>)")),
            {{"parts/old chest.tj", R"({"tileset": {"firstgid": 1, "source": "chests.tsx"},
          "object": {"gid": 2, "name": "loot", "width": 16, "height": 32, "properties": [
            {"name": "a", "value": "template"}, {"name": "b", "value": "template"}]}})"},
             {"parts/chests.tsx", kChests}});
  const Object& chest = map.layers.at(0).objects.at(0);
  EXPECT_EQ(absl::StrCat(chest.id, " ", chest.name, " ", chest.class_name), "7 loot chest");
  EXPECT_EQ(Show(chest.properties), "a=own b=template c=tile");
  EXPECT_EQ(Show(chest.shape), "1,0 3,0 3,2 1,2");
  EXPECT_EQ(chest.picture, (Picture{"parts/chests.png", 16, 0, 16, 32}));
  EXPECT_EQ(Show(chest.where), "maps/m:3:2");
}

TEST(TiledObjects, KnowThatTheirTemplateIsMissing) {
  const Object object = FirstObject(Tmx(Objects(R"(<object name="a" template="gone.tx"/>)")));
  EXPECT_EQ(object.name, "a");
  EXPECT_EQ(Show(object.missing.value_or(Error{})),
            R"(maps/m:2:14: the template "maps/gone.tx" does not exist)");
}

TEST(TiledObjects, AreRefusedIfTheirTemplatesLoop) {
  EXPECT_EQ(MapRefusal(Tmx(Objects(R"(<object template="a.tx"/>)")),
                       {{"maps/a.tx", R"(<template><object template="a.tx"/></template>)"}}),
            "maps/a.tx:1:11: a template cannot itself have a template");
  EXPECT_THAT(MapRefusal(Tmx(Objects(R"(<object template="m"/>)"))), HasSubstr("is no template"));
}

TEST(TiledObjects, AreRefusedIfATemplateMultipliesThemPastTheLimit) {
  // Each tile replaces the last, so that the test itself needs little memory.
  std::string tiles;
  for (int count = 0; count < 600; ++count) {
    tiles += R"(<tile id="0">)" + Objects(R"(<object template="a.tx"/>)") + "</tile>";
  }
  const std::string huge = R"(<t><object name=")" + std::string(1 << 20, 'a') + R"("/></t>)";
  EXPECT_THAT(
      MapRefusal(Tmx(R"(<tileset firstgid="1">)" + tiles + "</tileset>"), {{"maps/a.tx", huge}}),
      HasSubstr("unpacked, this map is over the limit of 512 MiB"));
}

TEST(TiledObjects, HaveTheirPositionInAJsonFile) {
  EXPECT_EQ(Show(FirstObject(Tmj(R"("class": ")" + std::string(1000, '{') + R"(", "layers": [
{"name": "é{", "type": "objectgroup", "objects": [{"x": 1}]}])"))
                     .where),
            "maps/m:3:51");
}

TEST(TiledProperties, AreTheSameInXmlAndJson) {
  const Properties xml = MapOf(Tmx(R"(<properties>
    <property name="text">two
lines</property>
    <property name="cost" type="float" value="1.50"/>
    <property name="big" type="int" value="1000000"/>
    <property name="door" type="object" value="7"/>
    <property name="lock" type="class"><properties>
      <property name="shut" type="bool" value="true"/></properties></property>
    <property name="stops" type="list"><item type="int" value="1"/><item value="x"/></property>
    </properties>)"))
                             .properties;
  EXPECT_EQ(Show(xml),
            "big=1000000 cost=1.5 door=7 lock=[shut=true] stops=[=1 =x] text=two\nlines");
  EXPECT_EQ(xml, MapOf(Tmj(R"("layers": [], "properties": [
    {"name": "big", "type": "int", "value": 1e6},
    {"name": "cost", "type": "float", "value": 1.5},
    {"name": "door", "type": "object", "value": 7},
    {"name": "lock", "type": "class", "value": {"shut": true}},
    {"name": "stops", "type": "list",
     "value": [{"type": "int", "value": 1}, {"type": "string", "value": "x"}]},
    {"name": "text", "type": "string", "value": "two\nlines"}])"))
                     .properties);
}

TEST(TiledProperties, AndClassesAreReadAsOldVersionsSpeltThem) {
  const TileMap map = MapOf(Tmj(R"("properties": {"b": 2, "a": "x"},
    "tilesets": [{"firstgid": 1, "tiles": {"4": {"type": "wall"}},
                  "tileproperties": {"4": {"solid": true}}}],
    "layers": [{"type": "objectgroup", "objects": [{"class": "1.9"}, {"gid": 5}]}])"));
  EXPECT_EQ(Show(map.properties), "a=x b=2");
  const std::vector<Object>& objects = map.layers.at(0).objects;
  EXPECT_EQ(objects.at(0).class_name, "1.9");
  EXPECT_EQ(objects.at(1).class_name + " " + Show(objects[1].properties), "wall solid=true");
}

}  // namespace
}  // namespace belfry::levels
