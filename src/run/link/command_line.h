/* A user's link command: its words, with response files read in, and what they ask for. */
#ifndef RUN_LINK_COMMAND_LINE_H
#define RUN_LINK_COMMAND_LINE_H

#include "base/arena.h"
#include "base/text.h"

/* How a word reaches the linker. */
enum word_route {
	ROUTE_BARE, /* it is an argument of the program itself */
	ROUTE_WL,
	ROUTE_WL_CONTINUED, /* after a comma */
	ROUTE_XLINKER,
};

enum word_use {
	USE_OTHER,
	USE_INPUT,
	USE_OUTPUT,
	USE_STRIP,
	USE_PRINT_MAP,
	USE_SCRIPT,
};

struct link_word {
	const char *text;
	enum word_route route;
	enum word_use use;
};

struct user_script {
	const char *path;
	size_t first_word, word_count;
};

struct link_command {
	const char *const *arguments; /* as given */
	ARRAY(struct link_word) words;
	size_t inline_words; /* how many come before the first response file; or SIZE_MAX */
	bool runs_linker;    /* directly, not through a compiler */

	bool is_link; /* of a program or shared library, into a regular file */
	const char *output;
	const char *dependency_file;
	const char *ordering_option; /* one that the command has already, or NULL */
	ARRAY(struct user_script) scripts;
	text_array search_path; /* the directories of -L */
	bool strips;		/* some function symbols, or all */
	bool asks_for_lto;
	bool reads_standard_input;
	bool reads_output;	 /* by mistake, most likely */
	bool writes_output_name; /* into a map or a dependency file */
	struct arena arena;
};

/* Fills in a zeroed @command, which borrows @arguments. They end with NULL. */
enum of_status link_command_parse(const char *const *arguments, struct link_command *command,
				  struct of_error *err);
void link_command_deinit(struct link_command *command);

struct link_changes {
	const char *output;    /* NULL keeps the command's own */
	bool is_preliminary;   /* drops the options that strip, or that send the map elsewhere */
	bool splits_functions; /* adds -ffunction-sections */
	const char *script;    /* to go before the user's scripts; or NULL */

	const struct user_script *replaced; /* if set, `script` takes this one's place */
	text_array flags;		    /* for the linker, after all others */
};

/* The changed command, ending with NULL. It may refer to @response_path, which this writes. */
enum of_status link_command_render(const struct link_command *command,
				   const struct link_changes *changes, const char *response_path,
				   struct arena *arena, text_array *arguments,
				   struct of_error *err);

#endif
