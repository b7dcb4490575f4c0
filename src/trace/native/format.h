/* The words of the native trace format, which doc/reference/trace-format.md specifies. */
#ifndef TRACE_NATIVE_FORMAT_H
#define TRACE_NATIVE_FORMAT_H

#include "trace/event.h"

#define NATIVE_MAGIC "orderfile-trace"
#define NATIVE_VERSION 2
/* Only a run with RUN_HAS_DETAILS needs this version. Others are written as version 1. */
#define NATIVE_DETAILS_VERSION 2
/* A function has all its names on one line, and a linker can fold very many functions into one. */
#define NATIVE_LINE_LIMIT ((size_t)1 << 30)
/* They are equally long, so that one can be written over the other. */
#define NATIVE_RECORDING "recording"
#define NATIVE_COMPLETED "completed"

/* Each ends with NULL. An index is the enum's value, or for flags the number of the bit. */
extern const char *const native_event_words[];
extern const char *const native_content_words[];
extern const char *const native_module_words[];
extern const char *const native_watched_words[];
extern const char *const native_kind_words[];
extern const char *const native_cold_part_words[];

#endif
