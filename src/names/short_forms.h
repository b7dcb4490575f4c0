/*
 * The shorter ways in which people and profilers write a demangled name. Each function shortens
 * @name in place, and leaves a name that lacks its part as it is.
 */
#ifndef NAMES_SHORT_FORMS_H
#define NAMES_SHORT_FORMS_H

#include "base/text.h"

/* `int ui::size<long>(long) const` becomes `ui::size<long>(long) const`. */
void spelling_drop_return_type(char *name);
/* With all that follows them. */
void spelling_drop_parameters(char *name);
void spelling_drop_template_arguments(char *name);

/* Goes through a symbol's demangled spellings, from the whole one to the bare `ui::size`. */
struct spelling_walk {
	const char *symbol; /* set this and the next two */
	text_buffer *buffer;
	bool skips_return_type;

	char *spelling; /* in the buffer */
	size_t count;	/* how many there have been; the first is the whole one */
	unsigned next_form;
	size_t step;
};

/* Moves to the next spelling. False after the last, and at once for a name that is not mangled. */
bool spelling_next(struct spelling_walk *walk);

#endif
