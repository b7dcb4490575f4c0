#include "trace/native/format.h"

const char *const native_event_words[] = {"run",       "loaded", "phase",   "first", "enter",
					  "exit",      "cost",	 "stack",   "edge",  "watched",
					  "unwatched", "data",	 "inlined", "block", NULL};
const char *const native_content_words[] = {"order",  "complete", "calls",   "costs",
					    "stacks", "edges",	  "details", NULL};
const char *const native_watched_words[] = {"some-entries", "inlined", "blocks", "data", NULL};
const char *const native_module_words[] = {"kernel", "library", "no-file", "unnamed", NULL};
const char *const native_kind_words[] = {"function", "fragment", "label", "stub",
					 "method",   "unknown",	 NULL};
const char *const native_cold_part_words[] = {"-", "whole", "split", NULL};
