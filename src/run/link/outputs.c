#include "run/link/outputs.h"

#include <stdlib.h>

#include "base/text.h"
#include "linker/script.h"

bool outputs_have_same_code(const struct binary *a, const struct binary *b)
{
	ARRAY_EACH (section, a->sections) {
		if (!section->executable || !section->in_file || !section->size)
			continue;
		const uint8_t *left = binary_bytes(a, section->address, section->size);
		const uint8_t *right = binary_bytes(b, section->address, section->size);
		if (!left || !right || memcmp(left, right, section->size) != 0)
			return false;
	}
	return true;
}

/* A symbol that a script defines, and where it is in each link. */
struct boundary {
	const char *name;
	uint64_t before, after;
};

typedef ARRAY(struct boundary) boundary_array;

static enum of_status find_boundaries(const struct binary *unordered, const struct binary *ordered,
				      const char *scripts, boundary_array *boundaries,
				      struct of_error *err)
{
	ARRAY_EACH (marker, unordered->markers) {
		if (!script_defines(scripts, marker->name))
			continue;
		struct boundary boundary = {marker->name, marker->address,
					    binary_find_marker(ordered, marker->name)};
		if (boundary.after != NO_ADDRESS)
			TRY(ARRAY_PUSH(*boundaries, boundary, err));
	}
	return OF_OK;
}

/* A symbol of @section that the function has passed; or NULL. */
static const char *find_crossing(const boundary_array *boundaries, const struct section *section,
				 const struct function *before, const struct function *after)
{
	ARRAY_EACH (boundary, *boundaries)
		if (boundary->before - section->address <= section->size &&
		    (before->address < boundary->before) != (after->address < boundary->after))
			return boundary->name;
	return NULL;
}

static bool is_same_output(const struct section *from, const struct section *to)
{
	/* A section that no statement takes becomes an output section of its own name. */
	return text_equals(from->name, to->name) || text_after(from->name, ".text.") ||
	       (text_equals(from->name, ".text") && text_equals(to->name, ".text.ordered"));
}

enum of_status outputs_check_places(const struct binary *unordered, const struct binary *ordered,
				    const char *scripts, struct of_error *err)
{
	AUTO_FREE boundary_array boundaries = {0};
	TRY(find_boundaries(unordered, ordered, scripts, &boundaries, err));
	ARRAY_EACH (function, unordered->functions) {
		const struct name_use *use = binary_find_name(ordered, function->name);
		if (function->kind != CODE_FUNCTION || !use || binary_next_use(ordered, use))
			continue;
		const struct function *moved = &ordered->functions.items[use->function];
		const struct section *from = binary_section_of(unordered, function);
		const struct section *to = binary_section_of(ordered, moved);
		if (!from || !to)
			continue;
		if (!is_same_output(from, to))
			return FAIL(err, OF_E_INPUT,
				    "%s: the order would move %s from %s to %s; in the linker "
				    "script, put "
				    "%s before the statement `*(.text.*)`",
				    ordered->path, function->name, from->name, to->name,
				    from->name);
		/* Such an output section of its own lies between no symbols. */
		bool is_orphan = text_after(from->name, ".text.") &&
				 text_ends_with(from->name, function->name);
		const char *symbol =
			is_orphan ? NULL : find_crossing(&boundaries, from, function, moved);
		if (symbol)
			return FAIL(err, OF_E_INPUT,
				    "%s: the order would move %s to the other side of the symbol "
				    "%s; in "
				    "the linker script, let `*(.text.*)` take the code that is to "
				    "be ordered",
				    ordered->path, function->name, symbol);
	}
	return OF_OK;
}
