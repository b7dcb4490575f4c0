/* What the words after --include, --exclude and --lump select. doc/reference/profiling.md has the
 * rules. */
#ifndef TRACE_FILTER_RULES_H
#define TRACE_FILTER_RULES_H

#include "names/short_forms.h"
#include "trace/catalog.h"

/* What becomes of something that is both included and excluded. */
enum filter_overlap {
	OVERLAP_KEEPS_NAMED, /* it stays only if it was included by its own name or id */
	OVERLAP_KEEPS,
	OVERLAP_DROPS,
};

struct filter_options {
	text_array include, exclude, lump;
	enum filter_overlap overlap;
	const char *only_module; /* a pattern that a function's module must match too, or NULL */
	bool threads_only;	 /* the caller applies the other words itself */
	bool ignores_methods;	 /* read an emulator trace as machine code alone */
};

enum filter_action {
	FILTER_INCLUDE,
	FILTER_EXCLUDE,
	FILTER_LUMP,
};

struct filter_rule {
	const char *word;
	enum filter_action action;
	enum {
		SELECTS_THREAD,
		SELECTS_PROCESS,
		SELECTS_MODULE_FLAG,
		SELECTS_NAME,
	} selects;
	uint64_t number;     /* the id, or the flag */
	const char *pattern; /* the word, with the punctuation of C++ and Java types escaped */
	const char *symbol;  /* the word as an entry of a list: `f` for `.text.hot.f` */
	bool was_matched;
};

struct filter_rules {
	ARRAY(struct filter_rule) list;
	enum filter_overlap overlap;
	bool includes_threads, includes_functions;
	bool selects_functions; /* some rule is not about threads */
	struct arena arena;
	struct short_forms forms;
};

/* Fills in zeroed @rules. The options' words must outlive them. */
enum of_status filter_rules_init(struct filter_rules *rules, const struct filter_options *options,
				 struct of_error *err);
void filter_rules_deinit(struct filter_rules *rules);

bool filter_keeps_thread(struct filter_rules *rules, uint64_t process, uint64_t thread);
/* @source_path, which may be NULL, is matched as the module's path is. */
bool filter_keeps_function(struct filter_rules *rules, const struct module *module,
			   const struct function *function, const char *source_path);

/* Whether an --exclude names the module, whatever its functions are. */
bool filter_excludes_module(struct filter_rules *rules, const struct module *module);

/* The first rule that lumps it, or NULL. */
const struct filter_rule *filter_lump_of_thread(struct filter_rules *rules, uint64_t process,
						uint64_t thread);
const struct filter_rule *filter_lump_of_function(struct filter_rules *rules,
						  const struct module *module,
						  const struct function *function);

/* Warns of each word, of those about threads or of the others, that has matched nothing yet. */
void filter_rules_warn_of_unused(const struct filter_rules *rules, bool about_threads,
				 const struct warnings *warnings);

#endif
