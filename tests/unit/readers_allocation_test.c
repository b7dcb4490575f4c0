/* Every reader reports an allocation that fails. Under the sanitizers, this also finds leaks. */
#include "support.h"

#include <glob.h>
#include <stdio.h>

#include "trace/native/writer.h"
#include "trace/read.h"

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
char *__real_strdup(const char *text);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);
char *__wrap_strdup(const char *text);

/* The allocation that takes it from 1 to 0 fails. */
static size_t countdown;

static bool must_fail(void)
{
	return countdown && --countdown == 0;
}

void *__wrap_malloc(size_t size)
{
	return must_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
	return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
	return must_fail() ? NULL : __real_realloc(old, size);
}

char *__wrap_strdup(const char *text)
{
	return must_fail() ? NULL : __real_strdup(text);
}

static enum of_status merge(const char *path, const struct binary *binary)
{
	struct trace_request request = {
		.paths = &path, .path_count = 1, .binary = binary, .readers.group_by_thread = true};
	FILE *discard = fopen("/dev/null", "w");
	assert_non_null(discard);
	SCOPED(catalog) struct catalog catalog = {0};
	SCOPED(native_writer) struct native_writer writer;
	native_writer_init(&writer, discard, &catalog, false);
	enum of_status status = traces_read(&request, &catalog, &writer.sink, &test_error);
	fclose(discard);
	return status;
}

static void fail_each_allocation(const char *path, const struct binary *binary)
{
	for (size_t failing = 1;; failing++) {
		countdown = failing;
		enum of_status status = merge(path, binary);
		bool one_failed = countdown == 0;
		countdown = 0;
		if (status != (one_failed ? OF_E_NO_MEMORY : OF_OK))
			fail_msg("%s, allocation %zu: status %d", path, failing, status);
		if (!one_failed)
			return;
	}
}

static void each_failed_allocation_is_an_error(void **state)
{
	(void)state;
	AUTO(binary) struct binary *binary = NULL;
	const char *listing = file_with_text("0000000000001000 T linker_script_start_of_text\n"
					     "0000000000001000 0000000000000040 T main\n"
					     "0000000000001040 0000000000000020 T setup\n"
					     "0000000000001060 0000000000000020 t step\n"
					     "0000000000001081 0000000000000010 t step\n");
	assert_ok(binary_open(listing, NULL, &binary, &test_error));
	glob_t seeds;
	assert_int_equal(glob("tests/fuzz/seeds/{native,cygprofile,gem5,temporal,callgrind,perf,"
			      "trace-event,folded,names}/*",
			      GLOB_BRACE, NULL, &seeds),
			 0);
	for (size_t i = 0; i < seeds.gl_pathc; i++)
		fail_each_allocation(seeds.gl_pathv[i], binary);
	globfree(&seeds);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(each_failed_allocation_is_an_error)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
