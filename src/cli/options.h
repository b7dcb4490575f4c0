/* Options as tables, which the parser, the help text and the manual all read. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/array.h"

/* Whether the value of an option is a file that the command reads, which no output may replace. */
enum option_file {
	NO_INPUT,
	INPUT_FILE,
	NUMBERED_INPUT, /* a number, a colon and the file */
};

/* Set one target. A table ends with an entry that has no name. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables give the first four in order */
struct option_spec {
	const char *name;  /* without the dashes */
	char letter;	   /* or 0 */
	const char *value; /* as help shows it, such as "FILE"; NULL for a flag or for choices */
	const char *help;

	bool *flag;
	const char **text;
	const char *const *choices; /* what `text` may be; ends with NULL */
	text_array *list;	    /* the option may be repeated */
	uint64_t *count;
	uint64_t *bytes;     /* takes K, M and G, for powers of 1024 */
	double *percent;     /* 0 to 100, with or without % */
	double *number;	     /* more than 0 */
	const char **output; /* as `text`, for a file that the command writes */

	enum option_file file;
};

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

struct command;

/* The command's options across its tables, and NULL after the last. */
const struct option_spec *option_at(const struct command *command, size_t index);

bool asks_for_help(const char *argument);

/* A file, directory or pattern that was given to an option. */
struct named_value {
	const struct option_spec *option;
	const char *value;
};

struct parsed_arguments {
	ARRAY(struct named_value) named;
	text_array operands; /* followed by a NULL that `count` leaves out */
	size_t before_dashes;
	bool wants_help;
};

/* Stores each option in its target. Names are never abbreviated, so new ones break no script. */
enum of_status options_parse(const struct command *command, char **arguments,
			     struct parsed_arguments *parsed, struct of_error *err);

#endif
