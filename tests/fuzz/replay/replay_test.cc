#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "fuzz/diagnostics.h"
#include "fuzz/inputs.h"
#include "fuzz/properties.h"
#include "fuzz/target.h"

namespace belfry::fuzz {
namespace {

using testing::Contains;
using testing::IsEmpty;

// The names of the inputs that the parser refuses.
std::vector<std::string> Replay(const Target& target, const Inputs& inputs) {
  EXPECT_THAT(inputs, testing::Not(IsEmpty()));
  std::vector<std::string> refused;
  for (const auto& [name, bytes] : inputs) {
    try {
      if (!target.feed(bytes)) refused.push_back(name);
    } catch (const BrokenProperty& broken) {
      ADD_FAILURE() << name << ": " << broken.what();
    }
  }
  return refused;
}

// A seed that is refused early leads the search nowhere.
TEST(FuzzSeeds, OfContentAreAllWorlds) {
  EXPECT_THAT(Replay(kContent, kContent.seeds()), IsEmpty());
}

TEST(FuzzSeeds, OfScenariosAllParse) {
  EXPECT_THAT(Replay(kScenario, kScenario.seeds()), IsEmpty());
}

TEST(FuzzSeeds, OfConnectCallEveryMethodInJsonAndInBinary) {
  const Inputs seeds = kConnect.seeds();
  EXPECT_THAT(seeds, Contains(testing::Key("belfry.v1.WorldService.Watch in proto")));
  EXPECT_THAT(Replay(kConnect, seeds), IsEmpty());
}

TEST(FuzzSeeds, OfTileMapsAndMeshesAreAllRead) {
  EXPECT_THAT(Replay(kTileMap, kTileMap.seeds()), IsEmpty());
  EXPECT_THAT(Replay(kMesh, kMesh.seeds()), IsEmpty());
}

TEST(FuzzFaults, ThatWereFoundStayMended) {
  for (const Target& target : {kContent, kScenario, kConnect, kTileMap, kMesh})
    Replay(target, FilesIn("tests/fuzz/faults"));
}

TEST(FuzzProperties, AreBrokenByADiagnosticThatIsEmptyUnprintableOrOutsideItsFile) {
  const std::string text = "ab\r\nc";
  EXPECT_NO_THROW(CheckDiagnostic({"f", 2, 2, "no \"é\""}, text));
  for (const content::Diagnostic& bad : {content::Diagnostic{"f", 1, 1, ""},
                                         {"f", 1, 1, "\x1B[0m"},
                                         {"f", 1, 1, "\xC2\x85"},
                                         {"f", 1, 1, "\xED\xA0\x80"},
                                         {"f", 1, 1, "\xE2\x82"},
                                         {"f", 1, 4, "no"},
                                         {"f", 3, 1, "no"}}) {
    EXPECT_THROW(CheckDiagnostic(bad, text), BrokenProperty) << bad.ToString();
  }
}

}  // namespace
}  // namespace belfry::fuzz
