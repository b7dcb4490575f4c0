/* The options of compilers and linkers that matter to an ordered link. */
#ifndef RUN_LINK_KNOWN_OPTIONS_H
#define RUN_LINK_KNOWN_OPTIONS_H

#include <stdbool.h>

/* A list of shell patterns. */
#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool matches_any(const char *text, const char *const *patterns);

enum meaning {
	MEANS_NOTHING, /* beyond its traits */
	MEANS_NO_LINK,
	MEANS_OUTPUT,
	MEANS_STRIP,
	MEANS_SCRIPT,
	MEANS_DEFAULT_SCRIPT,
	MEANS_SCRIPT_CHOOSER,
	MEANS_SETTINGS,
	MEANS_LANGUAGE,
	MEANS_LIBRARY,
	MEANS_SEARCH_PATH,
	MEANS_MAP,
	MEANS_DEPENDENCY_FILE,
	MEANS_SIDE_FILE,
	MEANS_ORDERING,
	MEANS_FLAVOR,
	MEANS_PLUGIN,
	MEANS_PLUGIN_OPTION,
};

enum option_value {
	NO_VALUE,
	VALUE,	      /* the next word, or what follows `=` */
	JOINED_VALUE, /* the next word, or the rest of this one */
};

struct known_option {
	const char *const *names;
	enum option_value value;
	enum meaning meaning;
	unsigned traits; /* each enum link_trait that it gives the command */
};

/* An option that is not known means nothing. *@value is set if @word holds the value too. */
const struct known_option *known_option_find(const char *word, bool is_for_linker,
					     const char **value);
/* For the @value of -plugin-opt. */
const struct known_option *known_option_of_plugin(const char *value);

#endif
