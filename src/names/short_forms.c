#include "names/short_forms.h"

#include "names/demangle.h"

/* The bracket that opens a function's parameters, or NULL. */
static char *find_parameters(char *name)
{
	char *at = strrchr(name, ')');
	if (at && strstr(at, "::"))
		return NULL;
	for (size_t depth = 0; at && at > name; at--) {
		depth += *at == ')';
		if (*at == '(' && --depth == 0)
			return at;
	}
	return NULL;
}

static void cut_out(char *start, const char *end)
{
	memmove(start, end, strlen(end) + 1);
}

static void drop_clone_marks(char *name)
{
	char *mark = strstr(name, " [clone ");
	if (mark)
		*mark = '\0';
}

static void drop_abi_tags(char *name)
{
	char *to = name;
	for (const char *from = name, *end; *from;) {
		if (text_after(from, "[abi:") && (end = strchr(from, ']')))
			from = end + 1;
		else
			*to++ = *from++;
	}
	*to = '\0';
}

/* Only the name of a template has a return type before it. */
void spelling_drop_return_type(char *name)
{
	const char *end = find_parameters(name), *start = name;
	if (!end || end[-1] != '>')
		return;
	size_t depth = 0;
	for (const char *at = name; at < end && (depth || !text_after(at, "operator")); at++) {
		depth += *at == '<' || *at == '(';
		depth -= depth && (*at == '>' || *at == ')');
		if (*at == ' ' && depth == 0)
			start = at + 1;
	}
	cut_out(name, start);
}

static void drop_qualifiers(char *name)
{
	if (find_parameters(name))
		strrchr(name, ')')[1] = '\0';
}

void spelling_drop_parameters(char *name)
{
	char *parameters = find_parameters(name);
	if (parameters)
		*parameters = '\0';
}

/* The angle brackets of `operator<<` and `operator->` are not a template's, so they stay. */
void spelling_drop_template_arguments(char *name)
{
	char *to = name;
	size_t depth = 0;
	for (const char *from = name; *from; from++) {
		const char *symbol = depth ? NULL : text_after(from, "operator");
		if (symbol) {
			size_t length = symbol - from + strspn(symbol, "<>=-");
			memmove(to, from, length);
			to += length;
			from += length - 1;
		} else if (*from == '<') {
			depth++;
		} else if (depth) {
			depth -= *from == '>';
		} else {
			*to++ = *from;
		}
	}
	*to = '\0';
	cut_out(name, text_trim(name));
}

enum {
	WITHOUT_RETURN_TYPE = 1 << 0,
	WITHOUT_ABI_TAGS = 1 << 1,
	FORM_COUNT = 1 << 2,
};

static bool shortens(void (*drop)(char *name), char *name)
{
	size_t length = strlen(name);
	drop(name);
	return strlen(name) < length;
}

/* False if the name has nothing to drop for this @form, which then is like an earlier one. */
static bool begin_form(struct spelling_walk *walk, unsigned form)
{
	if (demangle(walk->symbol, walk->buffer) == walk->symbol)
		return false;
	char *name = walk->spelling = walk->buffer->items;
	if (walk->skips_return_type)
		spelling_drop_return_type(name);
	walk->step = 0;
	return (!(form & WITHOUT_RETURN_TYPE) || shortens(spelling_drop_return_type, name)) &&
	       (!(form & WITHOUT_ABI_TAGS) || shortens(drop_abi_tags, name));
}

static bool advance(struct spelling_walk *walk)
{
	static void (*const steps[])(char *name) = {drop_clone_marks, drop_qualifiers,
						    spelling_drop_parameters,
						    spelling_drop_template_arguments};
	while (walk->spelling && walk->step < COUNT_OF(steps))
		if (shortens(steps[walk->step++], walk->spelling))
			return true;
	while (walk->next_form < FORM_COUNT) {
		unsigned form = walk->next_form++;
		/* Demangling is slow, and most names have neither part. */
		if ((form & WITHOUT_ABI_TAGS && !strchr(walk->symbol, 'B')) ||
		    (form & WITHOUT_RETURN_TYPE &&
		     (walk->skips_return_type || !strchr(walk->symbol, 'I'))))
			continue;
		if (begin_form(walk, form))
			return true;
	}
	return false;
}

bool spelling_next(struct spelling_walk *walk)
{
	bool has_next = advance(walk);
	walk->count += has_next;
	return has_next;
}
