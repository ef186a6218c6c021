// What libFuzzer calls, for the Target that BELFRY_FUZZ_TARGET names.

#include <cstdint>
#include <filesystem>
#include <fstream>

#include "fuzz/target.h"

using belfry::fuzz::BELFRY_FUZZ_TARGET;

// libFuzzer takes seeds only as files, and reads them after this.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const std::filesystem::path folder = BELFRY_SEED_DIR;
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const auto& [name, bytes] : BELFRY_FUZZ_TARGET.seeds()) {
    std::ofstream(folder / std::to_string(++number), std::ios::binary) << bytes;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  BELFRY_FUZZ_TARGET.feed({reinterpret_cast<const char*>(data), size});
  return 0;
}
