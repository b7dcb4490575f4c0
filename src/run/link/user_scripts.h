/* Which of a link's scripts can take the order: the user's own, or else that built into GNU ld. */
#ifndef RUN_LINK_USER_SCRIPTS_H
#define RUN_LINK_USER_SCRIPTS_H

#include "linker/script.h"
#include "run/link/toolchain.h"

#define SCRIPT_INCLUDE_LIMIT 1000

/* The host is the script that has a place for the order. */
enum script_host {
	HOST_NONE,
	HOST_NAMED,    /* the command names it */
	HOST_ADDED,    /* the compiler adds it, as specs may tell it to */
	HOST_BUILT_IN, /* GNU ld's default */
};

struct script_survey {
	const char *first_path; /* of the user's scripts; NULL if there is none */
	text_buffer all_text;	/* of those up to the host */
	bool replaces_default, has_regions;
	bool is_out_of_reach; /* one has a place, but nothing in the command brings it */

	enum script_host host;
	const struct file_option *host_option; /* unless it is built in */
	text_buffer host_text;		       /* with the files that it includes written in */
	text_array host_files;		       /* all that went into that */
	struct script_outline outline;	       /* of that text */
	struct arena arena;
};

/* Fills in a zeroed @survey. */
enum of_status script_survey_init(struct script_survey *survey, struct link_toolchain *toolchain,
				  struct of_error *err);
void script_survey_deinit(struct script_survey *survey);

/* Whether only a link without the order can show that it would leave all code where it belongs. */
bool script_survey_is_doubtful(const struct script_survey *survey, const struct linker *linker);

/* Adds the @changes that make the linker read the file @copy instead of the host. */
enum of_status script_survey_replace_host(const struct script_survey *survey,
					  const struct link_toolchain *toolchain, const char *copy,
					  struct link_changes *changes, struct of_error *err);

#endif
