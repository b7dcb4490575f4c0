#include "trace/qtrace/listed_code.h"

#include "binary/builder.h"

/* The names are those of the emulator's own tools. The last of each page marks its end. */
static const struct function boot_code[] = {
	{.address = 0, .size = 0x14, .name = "(bootloader_start)", .kind = CODE_LABEL},
	{.address = 0x14, .name = "(bootloader_end)", .kind = CODE_LABEL},
};

static const struct function vectors[] = {
	{.address = 0, .size = 0x500, .name = "(vector_start)", .kind = CODE_STUB},
	{.address = 0x500, .size = 0xa80, .name = "(vector_end)", .kind = CODE_LABEL},
};

static const struct function user_helpers[] = {
	{.address = 0, .size = 0x20, .name = "(kuser_atomic_inc)", .kind = CODE_LABEL},
	{.address = 0x20, .size = 0x20, .name = "(kuser_atomic_dec)", .kind = CODE_LABEL},
	{.address = 0x40, .size = 0x40, .name = "(kuser_cmpxchg)", .kind = CODE_LABEL},
	{.address = 0x80, .name = "(kuser_end)", .kind = CODE_LABEL},
};

const struct fixed_page fixed_pages[FIXED_PAGE_COUNT] = {
	{"(bootloader)", 0, 0x14, ZONE_KERNEL, boot_code, COUNT_OF(boot_code)},
	{"(exception vectors)", 0xffff0000, 0xffff0f80, ZONE_VECTORS, vectors, COUNT_OF(vectors)},
	/* The kernel provides these, but programs call them as they would any function. */
	{"(atomic ops)", 0xffff0f80, 0xffff1000, ZONE_USER, user_helpers, COUNT_OF(user_helpers)},
};

static int by_offset_then_name(const void *left, const void *right)
{
	const struct function *a = left, *b = right;
	int order = COMPARE(a->address, b->address);
	return order ? order : strcmp(a->name, b->name);
}

static enum of_status add_function(struct binary *binary, struct function function,
				   struct of_error *err)
{
	const char **alias;
	TRY(ARENA_ALLOCATE(&binary->arena, alias, 1, err));
	TRY(arena_string(&binary->arena, function.name, alias, err));
	function.name = *alias;
	function.aliases = alias;
	function.alias_count = 1;
	function.parent = NO_INDEX;
	return ARRAY_PUSH(binary->functions, function, err);
}

enum of_status listed_code_binary(struct catalog *catalog, const char *path,
				  const struct function *functions, size_t count,
				  const struct binary **out, struct of_error *err)
{
	AUTO(binary) struct binary *binary = NULL;
	TRY(binary_create(path, &binary, err));
	for (size_t i = 0; i < count; i++)
		TRY(add_function(binary, functions[i], err));
	ARRAY_SORT(binary->functions, by_offset_then_name);
	size_t kept = 0;
	ARRAY_EACH (function, binary->functions)
		if (!kept || binary->functions.items[kept - 1].address != function->address)
			binary->functions.items[kept++] = *function;
	binary->functions.count = kept;
	TRY(binary_index(binary, err));
	TRY(ARRAY_PUSH(catalog->owned_binaries, binary, err));
	*out = TAKE(binary);
	return OF_OK;
}
