/* Puts the answers for a function's aliases, or for a name's old functions, together into one. */
#ifndef NAMES_LOOKUP_ANSWERS_H
#define NAMES_LOOKUP_ANSWERS_H

#include "names/lookup/chooser.h"

/* What one alias of one old function gave. */
struct answer {
	enum match_outcome outcome;
	enum match_rule rule;
	const struct choice *choice; /* or: */
	const struct name_use *uses; /* every function with a name; or neither */
};

struct answers {
	ARRAY(struct answer) list;
	struct id_table joined_ids; /* by the choices and names that were joined */
	ARRAY(index_array) joined;
	text_buffer key;
};

/* With @is_one_function, a sure answer makes the ambiguous ones of its other aliases needless. */
enum of_status answers_combine(struct answers *answers, const struct binary *binary,
			       bool is_one_function, struct match *out, struct of_error *err);
void answers_deinit(struct answers *answers);

#endif
