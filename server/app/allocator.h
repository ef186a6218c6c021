#pragma once

// The program allocates with jemalloc, unless it is built with a sanitizer. The C library's
// allocator holds up the shard's loop while it tidies or trims a large heap.
namespace belfry::app {

// From now on, memory that has been free for a few seconds goes back to the system.
void ReturnFreeMemoryInBackground();

void ReturnFreeMemoryNow();

}  // namespace belfry::app
