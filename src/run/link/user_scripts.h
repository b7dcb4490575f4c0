/* What a link command's own scripts mean for the order. */
#ifndef RUN_LINK_USER_SCRIPTS_H
#define RUN_LINK_USER_SCRIPTS_H

#include "base/text.h"
#include "linker/script.h"
#include "run/link/command_line.h"

#define SCRIPT_INCLUDE_LIMIT 1000

struct script_survey {
	bool replaces_default, has_regions, takes_code;
	const struct user_script *host; /* the script that can take the order, or NULL */
	text_buffer host_text;		/* with the files that it includes written in */
	text_array host_files;		/* all that went into that */
	struct script_outline outline;	/* of that text */
	struct arena arena;
};

/* Fills in a zeroed @survey. */
enum of_status script_survey_init(struct script_survey *survey, const struct link_command *command,
				  struct of_error *err);
void script_survey_deinit(struct script_survey *survey);

#endif
