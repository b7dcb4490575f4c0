#include "run/link/outputs.h"

#include "base/text.h"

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

enum of_status outputs_check_sections(const struct binary *unordered, const struct binary *ordered,
				      struct of_error *err)
{
	ARRAY_EACH (function, unordered->functions) {
		const struct name_use *use = binary_find_name(ordered, function->name);
		if (function->kind != CODE_FUNCTION || !use || binary_next_use(ordered, use))
			continue;
		const struct section *from = binary_section_of(unordered, function);
		const struct section *to =
			binary_section_of(ordered, &ordered->functions.items[use->function]);
		/* A section that no statement takes becomes an output section of its own name. */
		if (!from || !to || text_equals(from->name, to->name) ||
		    text_after(from->name, ".text.") ||
		    (text_equals(from->name, ".text") && text_equals(to->name, ".text.ordered")))
			continue;
		return FAIL(err, OF_E_INPUT,
			    "%s: the order would move %s from %s to %s; in the linker script, put "
			    "%s before the statement `*(.text.*)`",
			    ordered->path, function->name, from->name, to->name, from->name);
	}
	return OF_OK;
}
