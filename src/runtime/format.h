/* The log, as doc/reference/runtime.md describes it: a header and then blocks, all of one size. */
#ifndef RUNTIME_FORMAT_H
#define RUNTIME_FORMAT_H

#include <stdint.h>

#define LOG_MAGIC "\177orderfile log\n"
#define LOG_VERSION 1
#define BLOCK_SIZE 4096
#define RECORDS_PER_BLOCK 254
#define RECORD_KIND_SHIFT 62

enum log_flag {
	LOG_HAS_CALLS = 1 << 0,
	LOG_REACHED_LIMIT = 1 << 1,
	LOG_FAILED = 1 << 2,
};

struct log_header {
	char magic[16];
	uint32_t version;
	uint32_t flags;
	uint64_t time;
	uint32_t image;
	uint32_t block_count; /* in use, this header included */
};

enum block_kind {
	BLOCK_UNFINISHED,
	BLOCK_MODULE,
	BLOCK_RECORDS,
};

enum record_kind {
	RECORD_UNFINISHED,
	RECORD_FIRST_CALL,
	RECORD_ENTER,
	RECORD_EXIT,
};

struct record {
	uint64_t time;
	uint64_t kind_and_address; /* written last */
};

/* The slot after an entry. It has no kind, and lets a reader see which calls longjmp has left. */
struct frame_record {
	uint64_t stack;
	uint64_t sites; /* 30 bits of the hook's return address, over 32 of the function's */
};

enum logged_module_flag {
	LOGGED_LIBRARY = 1 << 0,
	LOGGED_NO_FILE = 1 << 1,
};

/* One executable segment. */
struct logged_module {
	uint64_t start, size, link_address;
	uint32_t flags;
	uint32_t build_id_size;
	uint8_t build_id[64];
	char path[3968];
};

struct log_block {
	uint32_t kind; /* written after the rest of these fields, and after a module */
	uint32_t process, thread, phase;
	uint64_t time;
	uint32_t record_count;
	uint32_t reserved;
	union {
		struct record records[RECORDS_PER_BLOCK];
		struct frame_record frames[RECORDS_PER_BLOCK];
		struct logged_module module;
	};
};

_Static_assert(sizeof(struct log_block) == BLOCK_SIZE, "a block has the size that readers expect");

#endif
