/* A link command of a compiler or a linker: its words, and what they ask for. */
#ifndef RUN_LINK_COMMAND_LINE_H
#define RUN_LINK_COMMAND_LINE_H

#include "run/link/words.h"

/* An option that names a file. */
struct file_option {
	const char *path; /* the end of the last word's text */
	uint32_t first_word, last_word;
};

typedef ARRAY(struct file_option) file_option_array;

enum program {
	PROGRAM_UNKNOWN,
	PROGRAM_COMPILER,
	PROGRAM_LINKER,
	PROGRAM_OTHER_TOOL,
};

/* What the options say, as bits. */
enum link_trait {
	TRAIT_STRIPS_ALL = 1 << 0,
	TRAIT_STRIPS_LOCALS = 1 << 1, /* or all but some symbols */
	TRAIT_STRIPS_DEBUG = 1 << 2,
	TRAIT_LTO = 1 << 3,
	TRAIT_THIN_LTO = 1 << 4,
	TRAIT_LLVM_PLUGIN = 1 << 5,
	TRAIT_NO_CACHE = 1 << 6,   /* it has a ThinLTO cache, or outputs that a cache would lose */
	TRAIT_PRINTS_MAP = 1 << 7, /* or something else that -Map would divert */
	TRAIT_STATIC = 1 << 8,
	TRAIT_READS_STANDARD_INPUT = 1 << 9,
	TRAIT_FOLDS = 1 << 10, /* identical functions into one */
};

struct link_command {
	word_array words;
	size_t program;	    /* its word, after any launcher */
	size_t options_end; /* the word `--`, after which clang takes only inputs; or the end */
	bool runs_linker;   /* directly, not through a compiler */

	bool is_link; /* of a program or shared library, into a regular file */
	unsigned traits;
	const char *output;
	const char *map, *dependency_file;
	text_array side_files;	     /* the other files that the linker is told to write */
	const char *flavor;	     /* of -fuse-ld, or NULL */
	const char *gcc_plugin;	     /* for LTO; or NULL */
	const char *ordering_option; /* one that the command has already, or NULL */
	text_array inputs, libraries;
	text_array search_path; /* the directories of -L */
	file_option_array scripts;
	struct file_option default_script; /* its path is NULL if there is none */
	file_option_array settings;	   /* gcc's specs, and clang's configuration files */
	text_array script_choosers;	   /* the words by which GNU ld picks its default script */
	word_edit_array unstripping;	   /* what would make the command keep its symbols */
	struct arena arena;
};

/* Looks past launchers such as `ccache` and `nice -n 5`. *@position is 0 if none is known. */
enum program link_command_program(const char *const *arguments, size_t *position);

/* Fills in a zeroed @command, which borrows @arguments. They end with NULL. */
enum of_status link_command_parse(const char *const *arguments, struct link_command *command,
				  struct of_error *err);
/* The same for a line that is known to be a linker's, whatever its program is called. */
enum of_status link_command_parse_linker(const char *const *arguments, struct link_command *command,
					 struct of_error *err);
void link_command_deinit(struct link_command *command);

struct link_changes {
	word_edit_array edits;
	const char *first_script; /* to go before the user's scripts; or NULL */
	text_array options;	  /* for the program itself, after its others */
	text_array flags;	  /* for the linker, after all others */
};

void link_changes_deinit(struct link_changes *changes);
/* Adds an edit that makes @option name @path. */
enum of_status link_changes_replace(struct link_changes *changes,
				    const struct link_command *command,
				    const struct file_option *option, const char *path,
				    struct arena *arena, struct of_error *err);

/* The changed command, ending with NULL. Response files that change are copied into @directory. */
enum of_status link_command_render(const struct link_command *command,
				   const struct link_changes *changes, const char *directory,
				   struct arena *arena, text_array *arguments,
				   struct of_error *err);

#endif
