/*
 * The ways in which people and profilers write a symbol other than as it is. This is the one
 * definition of them: the matcher indexes these forms, and filters compare their words with them.
 *
 *   _ZNK2ui3mixIlEEil.isra.0    int ui::mix<long>(long) const [clone .isra.0]    the whole form
 *                               int ui::mix<long>(long) const
 *                               ui::mix<long>(long)
 *                               ui::mix<long>
 *                               ui::mix                                          and others between
 *                               _ZNK2ui3mixIlEEil                                the stem
 */
#ifndef NAMES_SHORT_FORMS_H
#define NAMES_SHORT_FORMS_H

#include "base/text.h"
#include "names/symbol.h"

/* Zeroed, it is ready for short_forms_begin(). */
struct short_forms {
	text_buffer form;      /* the present one */
	bool is_whole;	       /* it is the symbol demangled, with nothing left out */
	enum of_status status; /* a lack of memory ends the forms early */

	struct parsed_name name;
	text_buffer demangled; /* empty if the name is not mangled */
	unsigned next_variant;
	size_t next_step;
	bool skips_return_type, has_given_stem;
};

void short_forms_begin(struct short_forms *forms, const char *symbol, bool skips_return_type);
/* Moves to the next form. False after the last. */
bool short_forms_next(struct short_forms *forms);
void short_forms_deinit(struct short_forms *forms);

/* Demanglers differ in their spaces, so those do not count. */
bool short_forms_are_equal(const char *a, const char *b);

/* Cuts a demangled @name before its parameters, if it has any. */
void short_form_drop_parameters(char *name);

/* Removes every `<...>` from a demangled @name. */
void short_form_drop_template_arguments(char *name);

#endif
