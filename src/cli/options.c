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
		TRY(text_append_string(&list, separator, err));
		TRY(text_append_string(&list, *choice, err));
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
	else if (option->text || option->output)
		*(option->text ? option->text : option->output) = value;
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

/* The command line as far as it has been read. */
struct parser {
	const struct command *command;
	char **cursor;
	struct parsed_arguments *parsed;
};

const struct option_spec *option_at(const struct command *command, size_t index)
{
	for (const struct option_spec *const *table = command->options; *table; table++)
		for (const struct option_spec *option = *table; option->name; option++)
			if (index-- == 0)
				return option;
	return NULL;
}

static bool is_word(const char *word, const char *text, size_t length)
{
	return strlen(word) == length && memcmp(word, text, length) == 0;
}

static const struct option_spec *find_name(const struct command *command, const char *name,
					   size_t length)
{
	const struct option_spec *option;
	for (size_t i = 0; (option = option_at(command, i)); i++)
		if (is_word(option->name, name, length))
			break;
	return option;
}

static const struct option_spec *find_letter(const struct command *command, char letter)
{
	const struct option_spec *option;
	for (size_t i = 0; (option = option_at(command, i)); i++)
		if (option->letter == letter)
			break;
	return option;
}

/* Shows the operands, as what one command takes by an option is another's operand. */
static enum of_status refuse_unknown(const struct command *command, const char *dashes,
				     const char *name, size_t length, struct of_error *err)
{
	return FAIL(err, OF_E_USAGE,
		    "%s has no option %s%.*s; its operands are %s; see `orderfile %s --help`",
		    command->name, dashes, (int)length, name, command->operands, command->name);
}

static enum of_status refuse_name(const struct command *command, const char *name, size_t length,
				  struct of_error *err)
{
	struct suggestion suggestion = {.typed = name, .length = length};
	const struct option_spec *option;
	for (size_t i = 0; (option = option_at(command, i)); i++) {
		suggestion_consider(&suggestion, option->name);
		for (const char *const *choice = option->choices; choice && *choice; choice++)
			if (is_word(*choice, name, length))
				return FAIL(err, OF_E_USAGE,
					    "%s has no option --%s; did you mean --%s %s?",
					    command->name, *choice, option->name, *choice);
	}
	suggestion_consider(&suggestion, "help");
	/* `check --order app.order` means the operand ORDER, not --order-dir. */
	bool is_operand = strncasecmp(command->operands, name, length) == 0 &&
			  command->operands[length] == ' ';
	if (suggestion.best && !is_operand)
		return FAIL(err, OF_E_USAGE, "%s has no option --%.*s; did you mean --%s?",
			    command->name, (int)length, name, suggestion.best);
	return refuse_unknown(command, "--", name, length, err);
}

/* A second file or pattern would take the place of the first, where both were meant. */
static enum of_status note_named(struct parsed_arguments *parsed, const struct option_spec *option,
				 const char *value, struct of_error *err)
{
	for (size_t i = 0; i < parsed->named.count; i++) {
		const struct named_value *earlier = &parsed->named.items[i];
		if (earlier->option == option && !option->list &&
		    !text_equals(earlier->value, value))
			return FAIL(err, OF_E_USAGE,
				    "--%s takes one %s; give '%s' or '%s', not both", option->name,
				    option->value, earlier->value, value);
	}
	return ARRAY_PUSH(parsed->named, ((struct named_value){option, value}), err);
}

/* Without an attached @value it is the next argument, which the cursor then moves to. */
static enum of_status take_value(struct parser *parser, const struct option_spec *option,
				 const char *value, struct of_error *err)
{
	if (!value) {
		value = parser->cursor[1];
		if (!value || text_after(value, "--"))
			return FAIL(err, OF_E_USAGE, "%s needs a value after it", *parser->cursor);
		parser->cursor++;
	}
	if (option->list || option->output || (option->text && !option->choices))
		TRY(note_named(parser->parsed, option, value, err));
	return store(option, value, err);
}

static enum of_status parse_long(struct parser *parser, struct of_error *err)
{
	const char *name = *parser->cursor + 2, *end = strchrnul(name, '=');
	const struct option_spec *option = find_name(parser->command, name, end - name);
	if (!option)
		return refuse_name(parser->command, name, end - name, err);
	if (!option->flag)
		return take_value(parser, option, *end ? end + 1 : NULL, err);
	if (*end)
		return FAIL(err, OF_E_USAGE, "--%s takes no value", option->name);
	*option->flag = true;
	return OF_OK;
}

static enum of_status parse_letters(struct parser *parser, struct of_error *err)
{
	const char *letters = *parser->cursor + 1;
	const struct option_spec *meant =
		find_name(parser->command, letters, strcspn(letters, "="));
	if (meant)
		return FAIL(err, OF_E_USAGE, "-%s needs two dashes: --%s", meant->name,
			    meant->name);
	for (const char *letter = letters; *letter; letter++) {
		const struct option_spec *option = find_letter(parser->command, *letter);
		if (!option)
			return refuse_unknown(parser->command, "-", letter, 1, err);
		if (!option->flag)
			return take_value(parser, option, letter[1] ? letter + 1 : NULL, err);
		*option->flag = true;
	}
	return OF_OK;
}

bool asks_for_help(const char *argument)
{
	return text_equals(argument, "--help") || text_equals(argument, "-h") ||
	       text_equals(argument, "-help");
}

enum of_status options_parse(const struct command *command, char **arguments,
			     struct parsed_arguments *parsed, struct of_error *err)
{
	struct parser parser = {command, arguments, parsed};
	for (; *parser.cursor && !text_equals(*parser.cursor, "--"); parser.cursor++) {
		const char *argument = *parser.cursor;
		if (asks_for_help(argument)) {
			parsed->wants_help = true;
			return OF_OK;
		}
		if (text_after(argument, "--"))
			TRY(parse_long(&parser, err));
		else if (argument[0] == '-' && argument[1])
			TRY(parse_letters(&parser, err));
		else if (command->takes_command_line)
			break;
		else
			TRY(ARRAY_PUSH(parsed->operands, argument, err));
	}
	parsed->before_dashes = parsed->operands.count;
	for (char **rest = parser.cursor + text_equals(*parser.cursor, "--"); *rest; rest++)
		TRY(ARRAY_PUSH(parsed->operands, *rest, err));
	TRY(ARRAY_PUSH(parsed->operands, NULL, err));
	parsed->operands.count--;
	return OF_OK;
}
