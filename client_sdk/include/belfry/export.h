#pragma once

// Marks what the shared library exports. All else in it is hidden.
#if defined(__GNUC__) && !defined(_WIN32)
#define BELFRY_API __attribute__((visibility("default")))
#else
#define BELFRY_API
#endif
