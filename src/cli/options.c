#include "cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/suggestion.h"

static bool parse_bytes(const char *text, uint64_t *out)
{
	static const char *const units[][3] = {
		{"", "b", "b"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
	uint64_t number;
	if (!scan_decimal(&text, &number))
		return false;
	text += *text == ' ';
	for (size_t power = 0; power < COUNT_OF(units); power++)
		for (size_t i = 0; i < COUNT_OF(units[0]); i++)
			if (strcasecmp(text, units[power][i]) == 0)
				return !__builtin_mul_overflow(number, 1ull << 10 * power, out);
	return false;
}

static bool parse_real(const char *text, const char *optional_unit, double *out)
{
	char *end;
	*out = strtod(text, &end);
	return end != text && (!*end || text_equals(end, optional_unit)) && isfinite(*out);
}

static enum of_status check_choice(const struct option_spec *option, const char *value,
				   struct of_error *err)
{
	AUTO_FREE text_buffer list = {0};
	for (const char *const *choice = option->choices; *choice; choice++) {
		if (text_equals(*choice, value))
			return OF_OK;
		const char *separator = !list.count ? "" : choice[1] ? ", " : " or ";
		TRY(text_append(&list, separator, strlen(separator), err));
		TRY(text_append(&list, *choice, strlen(*choice), err));
	}
	return FAIL(err, OF_E_USAGE, "--%s takes %s, not '%s'", option->name, list.items, value);
}

static enum of_status store(const struct option_spec *option, const char *value,
			    struct of_error *err)
{
	const char *cursor = value, *expected = NULL;
	if (option->choices)
		TRY(check_choice(option, value, err));
	if (!*value)
		expected = "a value";
	else if (option->text)
		*option->text = value;
	else if (option->list)
		return ARRAY_PUSH(*option->list, value, err);
	else if (option->count && (!scan_decimal(&cursor, option->count) || *cursor))
		expected = "a whole number";
	else if (option->bytes && !parse_bytes(value, option->bytes))
		expected = "a size such as 4096, 16K or 2M";
	else if (option->percent && (!parse_real(value, "%", option->percent) ||
				     *option->percent < 0 || *option->percent > 100))
		expected = "a percentage from 0 to 100, such as 2.5";
	else if (option->number &&
		 (!parse_real(value, NULL, option->number) || *option->number <= 0))
		expected = "a number above 0, such as 2.5";
	if (expected)
		return FAIL(err, OF_E_USAGE, "--%s takes %s, not '%s'", option->name, expected,
			    value);
	return OF_OK;
}

static enum of_status find_option(const struct command *command, const char *name, size_t length,
				  bool is_letter, const struct option_spec **out,
				  struct of_error *err)
{
	struct suggestion suggestion = {.typed = name, .length = length};
	for (const struct option_spec *const *table = command->options; *table; table++) {
		for (const struct option_spec *option = *table; option->name; option++) {
			*out = option;
			if (is_letter ? option->letter == *name
				      : strlen(option->name) == length &&
						memcmp(option->name, name, length) == 0)
				return OF_OK;
			if (!is_letter)
				suggestion_consider(&suggestion, option->name);
		}
	}
	if (suggestion.best)
		return FAIL(err, OF_E_USAGE, "%s has no option --%.*s; did you mean --%s?",
			    command->name, (int)length, name, suggestion.best);
	return FAIL(err, OF_E_USAGE, "%s has no option %s%.*s; see `orderfile %s --help`",
		    command->name, is_letter ? "-" : "--", (int)length, name, command->name);
}

/* The value is @attached, or else the next argument, which *@cursor then moves to. */
static enum of_status take_value(const struct option_spec *option, const char *attached,
				 char ***cursor, struct of_error *err)
{
	if (attached)
		return store(option, attached, err);
	const char *next = (*cursor)[1];
	if (!next || text_equals(next, "--"))
		return FAIL(err, OF_E_USAGE, "%s needs a value after it", **cursor);
	++*cursor;
	return store(option, next, err);
}

static enum of_status parse_long(const struct command *command, char ***cursor,
				 struct of_error *err)
{
	const char *name = **cursor + 2, *end = strchrnul(name, '=');
	const struct option_spec *option;
	TRY(find_option(command, name, end - name, false, &option, err));
	if (!option->flag)
		return take_value(option, *end ? end + 1 : NULL, cursor, err);
	if (*end)
		return FAIL(err, OF_E_USAGE, "--%s takes no value", option->name);
	*option->flag = true;
	return OF_OK;
}

static enum of_status parse_letters(const struct command *command, char ***cursor,
				    struct of_error *err)
{
	for (const char *letter = **cursor + 1; *letter; letter++) {
		const struct option_spec *option;
		TRY(find_option(command, letter, 1, true, &option, err));
		if (!option->flag)
			return take_value(option, letter[1] ? letter + 1 : NULL, cursor, err);
		*option->flag = true;
	}
	return OF_OK;
}

enum of_status options_parse(const struct command *command, char **arguments,
			     struct parsed_arguments *parsed, struct of_error *err)
{
	char **cursor = arguments;
	for (; *cursor && !text_equals(*cursor, "--"); cursor++) {
		const char *argument = *cursor;
		if (text_equals(argument, "--help") || text_equals(argument, "-h")) {
			parsed->wants_help = true;
			return OF_OK;
		}
		if (text_after(argument, "--"))
			TRY(parse_long(command, &cursor, err));
		else if (argument[0] == '-' && argument[1])
			TRY(parse_letters(command, &cursor, err));
		else if (command->takes_command_line)
			break;
		else
			TRY(ARRAY_PUSH(parsed->operands, argument, err));
	}
	parsed->before_dashes = parsed->operands.count;
	for (cursor += text_equals(*cursor, "--"); *cursor; cursor++)
		TRY(ARRAY_PUSH(parsed->operands, *cursor, err));
	TRY(ARRAY_PUSH(parsed->operands, NULL, err));
	parsed->operands.count--;
	return OF_OK;
}
