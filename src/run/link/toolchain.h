/*
 * What a command will really run. Specs, wrappers and the compiler's own defaults add to the line
 * that the linker gets, so the compiler is asked for that line with -###.
 */
#ifndef RUN_LINK_TOOLCHAIN_H
#define RUN_LINK_TOOLCHAIN_H

#include "linker/linker.h"
#include "run/link/command_line.h"
#include "run/link/stage.h"
#include "run/process.h"

struct link_toolchain {
	const struct link_command *command; /* these three are the members to set */
	struct stage *stage;
	const struct interrupts *interrupts;

	const struct linker *linker; /* NULL if nothing told */
	bool is_gcc;
	const char *dump_prefix;  /* how the names of gcc's auxiliary files start */
	bool links_nothing;	  /* no program comes of this command after all */
	bool compiles_with_clang; /* some source of the command, before it links */
	bool has_step_after_link; /* specs can add one */
	/* Empty if it is not known. gcc leaves out what came to it in a response file. */
	struct link_command line;
	text_array linker_program; /* with any launcher */
	text_array settings_files; /* the specs or configuration files that the compiler read */
	text_array side_files;	   /* those that compiling the command's sources may write */
	struct arena arena;
};

enum of_status link_toolchain_ask(struct link_toolchain *toolchain, struct of_error *err);
void link_toolchain_deinit(struct link_toolchain *toolchain);

/* Each enum link_trait of the command or of the linker's line. */
static inline unsigned link_traits(const struct link_toolchain *toolchain)
{
	return toolchain->command->traits | toolchain->line.traits;
}

/* Appends the script that GNU ld has built in for this link, or nothing if it does not tell. */
enum of_status link_toolchain_default_script(struct link_toolchain *toolchain, text_buffer *script,
					     struct of_error *err);

/* The file @name in the first -L directory that has it; or NULL. */
enum of_status link_toolchain_search(const struct link_toolchain *toolchain, const char *name,
				     struct arena *arena, const char **out, struct of_error *err);

#endif
