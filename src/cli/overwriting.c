#include "cli/overwriting.h"

#include "base/path.h"
#include "base/text.h"
#include "binary/elf_file.h"

static const char *path_in(const struct named_value *named)
{
	const char *colon =
		named->option->file == NUMBERED_INPUT ? strchr(named->value, ':') : NULL;
	return colon ? colon + 1 : named->value;
}

static enum of_status spare(const struct command *command, const struct named_value *output,
			    const char *input, const char *option, size_t operand,
			    struct of_error *err)
{
	if (!paths_are_one_file(input, output->value) ||
	    (output->option->letter == 'o' && command->may_update &&
	     command->may_update(option, operand)))
		return OF_OK;
	return FAIL(err, OF_E_USAGE, "%s: this input would be overwritten; give --%s another file",
		    input, output->option->name);
}

static enum of_status check_output(const struct command *command,
				   const struct parsed_arguments *parsed,
				   const struct named_value *output, struct of_error *err)
{
	for (size_t i = 0; !command->takes_command_line && i < parsed->operands.count; i++)
		TRY(spare(command, output, parsed->operands.items[i], NULL, i, err));
	ARRAY_EACH (other, parsed->named) {
		if (other->option == output->option ||
		    (other->option->file == NO_INPUT && !other->option->output))
			continue;
		if (!other->option->output)
			TRY(spare(command, output, path_in(other), other->option->name, 0, err));
		else if (text_equals(other->value, output->value) ||
			 paths_are_one_file(other->value, output->value))
			return FAIL(err, OF_E_USAGE,
				    "%s: both --%s and --%s would write it; give each a file",
				    output->value, output->option->name, other->option->name);
	}
	/* Traces lead to binaries that the command line does not name. No output is one. */
	if (elf_file_is_at(output->value))
		return FAIL(err, OF_E_USAGE,
			    "%s: this binary would be overwritten; give --%s another file",
			    output->value, output->option->name);
	return OF_OK;
}

/* Standard output, a device or a pipe has nothing to lose. */
static bool is_kept(const char *path)
{
	struct stat file;
	return !text_equals(path, "-") && (stat(path, &file) != 0 || S_ISREG(file.st_mode));
}

enum of_status refuse_overwriting(const struct command *command,
				  const struct parsed_arguments *parsed, struct of_error *err)
{
	ARRAY_EACH (named, parsed->named)
		if (named->option->output && is_kept(named->value))
			TRY(check_output(command, parsed, named, err));
	return OF_OK;
}
