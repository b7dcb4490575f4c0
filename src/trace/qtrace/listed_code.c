#include "trace/qtrace/listed_code.h"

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

static enum of_status copy_function(struct arena *arena, const struct function *from,
				    struct function *to, struct of_error *err)
{
	const char **alias;
	TRY(ARENA_ALLOCATE(arena, alias, 1, err));
	TRY(arena_string(arena, from->name, alias, err));
	*to = *from;
	to->name = *alias;
	to->aliases = alias;
	to->alias_count = 1;
	to->parent = NO_INDEX;
	return OF_OK;
}

enum of_status listed_code_binary(struct arena *arena, const char *path,
				  const struct function *functions, size_t count,
				  const struct binary **out, struct of_error *err)
{
	struct binary *binary;
	struct function *copies;
	TRY(ARENA_ALLOCATE(arena, binary, 1, err));
	TRY(ARENA_ALLOCATE(arena, copies, count, err));
	TRY(ARENA_ALLOCATE(arena, binary->enclosing, count, err));
	TRY(arena_string(arena, path, &binary->path, err));
	for (size_t i = 0; i < count; i++) {
		TRY(copy_function(arena, &functions[i], &copies[i], err));
		binary->enclosing[i] = NO_INDEX;
	}
	array_sort(copies, count, sizeof *copies, by_offset_then_name);
	size_t kept = 0;
	for (size_t i = 0; i < count; i++)
		if (!kept || copies[kept - 1].address != copies[i].address)
			copies[kept++] = copies[i];
	binary->functions.items = copies;
	binary->functions.count = kept;
	*out = binary;
	return OF_OK;
}
