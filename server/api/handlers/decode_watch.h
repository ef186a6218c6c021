#pragma once

#include "belfry/v1/events.pb.h"
#include "belfry/v1/watch.pb.h"
#include "codec/request_reader.h"
#include "watch/event_readers.h"
#include "watch/watcher.h"

// The requests that open a watch, in the terms of watch/. See codec::RequestReader.
namespace belfry::api {

watch::WatchOptions ReadWatchOptions(codec::RequestReader& read, const v1::WatchRequest& request,
                                     const sim::Roster& roster);
watch::EventFilter ReadEventFilter(codec::RequestReader& read, const v1::EventFilter& filter);

}  // namespace belfry::api
