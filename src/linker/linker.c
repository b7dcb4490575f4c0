#include "linker/linker.h"

#include <fnmatch.h>

#include "base/text.h"
#include "binary/elf_section.h"

/* A row has the linker, and the names of its formats, each with a comma. */
#define LINKERS(ROW)                                                                               \
	ROW(lld_linker, "lld", )                                                                   \
	ROW(gold_linker, "gold", )                                                                 \
	ROW(bfd_linker, "bfd", "bfd-2.43", )                                                       \
	ROW(mold_linker, )

#define DECLARATION(variable, ...) extern const struct linker variable;
#define ADDRESS(variable, ...) &(variable),
#define FORMAT_NAMES(variable, ...) __VA_ARGS__

LINKERS(DECLARATION)
static const struct linker *const linkers[] = {LINKERS(ADDRESS) NULL};
const char *const order_format_names[] = {"portable", LINKERS(FORMAT_NAMES) NULL};

const struct order_format *order_format_find(const char *name)
{
	for (const struct linker *const *linker = linkers; *linker; linker++)
		for (const struct order_format *format = (*linker)->formats; format && format->name;
		     format++)
			if (text_equals(format->name, name))
				return format;
	return NULL;
}

const struct linker *linker_of_flavor(const char *flavor)
{
	const struct linker *const *linker = linkers;
	while (*linker && !text_equals((*linker)->flavor, flavor))
		linker++;
	return *linker;
}

const struct linker *linker_of_version(const char *text)
{
	const struct linker *const *linker = linkers;
	while (*linker && fnmatch((*linker)->version, text, 0) != 0)
		linker++;
	return *linker;
}

const struct linker *linker_of_map_line(const char *line)
{
	const struct linker *const *linker = linkers;
	while (*linker && !(*linker)->wrote_map_line(line))
		linker++;
	return *linker;
}

const struct linker *linker_of_binary(const struct binary *binary)
{
	for (const struct linker *const *linker = linkers; binary->elf && *linker; linker++)
		if ((*linker)->mark_section &&
		    elf_section_has_text(binary->elf, (*linker)->mark_section,
					 (*linker)->mark_text))
			return *linker;
	return &bfd_linker;
}

struct linker_advice linker_advice(void)
{
	struct linker_advice advice = {"link with"};
	const char *separator = " ";
	for (const struct linker *const *linker = linkers; *linker; linker++) {
		if (!(*linker)->formats)
			continue;
		size_t used = strlen(advice.text);
		snprintf(advice.text + used, sizeof advice.text - used, "%s%s (-fuse-ld=%s)",
			 separator, (*linker)->name, (*linker)->flavor);
		separator = " or ";
	}
	return advice;
}
