#include "names/short_forms.h"

#include <stdlib.h>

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
static void drop_return_type(char *name)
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

void short_form_drop_parameters(char *name)
{
	char *parameters = find_parameters(name);
	if (parameters)
		*parameters = '\0';
}

/* The angle brackets of `operator<<` and `operator->` are not a template's, so they stay. */
void short_form_drop_template_arguments(char *name)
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
			depth -= *from == '>' && from[-1] != '-';
		} else {
			*to++ = *from;
		}
	}
	*to = '\0';
	cut_out(name, text_trim(name));
}

/* Each variant of the demangled name is shortened by these steps in turn. */
static void (*const steps[])(char *name) = {drop_clone_marks, drop_qualifiers,
					    short_form_drop_parameters,
					    short_form_drop_template_arguments};

enum {
	WITHOUT_RETURN_TYPE = 1 << 0,
	WITHOUT_ABI_TAGS = 1 << 1,
	VARIANT_COUNT = 1 << 2,
};

static bool shortens(void (*drop)(char *name), text_buffer *form)
{
	size_t length = form->count;
	drop(form->items);
	form->count = strlen(form->items);
	return form->count < length;
}

static bool set_form(struct short_forms *forms, const char *text, size_t length)
{
	forms->form.count = 0;
	if (forms->status == OF_OK)
		forms->status = text_append(&forms->form, text, length, NULL);
	return forms->status == OF_OK;
}

void short_forms_begin(struct short_forms *forms, const char *symbol, bool skips_return_type)
{
	*forms = (struct short_forms){.form = forms->form,
				      .demangled = forms->demangled,
				      .name = name_parse(symbol),
				      .next_step = COUNT_OF(steps),
				      .skips_return_type = skips_return_type};
	bool expanded = false;
	if (forms->name.language != LANGUAGE_PLAIN)
		forms->status =
			demangle_as(symbol, DEMANGLE_USUAL, &forms->demangled, &expanded, NULL);
	/* The demangler knows no versions, and not every suffix. */
	if (!expanded && forms->name.language != LANGUAGE_PLAIN && !forms->name.owner_length &&
	    set_form(forms, symbol, forms->name.stem_length))
		forms->status = demangle_as(forms->form.items, DEMANGLE_USUAL, &forms->demangled,
					    &expanded, NULL);
	if (!expanded)
		forms->next_variant = VARIANT_COUNT;
}

/* False if the name has nothing to drop for this @variant, which then is like an earlier one. */
static bool begin_variant(struct short_forms *forms, unsigned variant)
{
	if (!set_form(forms, forms->demangled.items, forms->demangled.count))
		return false;
	if (forms->skips_return_type)
		shortens(drop_return_type, &forms->form);
	return (!(variant & WITHOUT_RETURN_TYPE) || shortens(drop_return_type, &forms->form)) &&
	       (!(variant & WITHOUT_ABI_TAGS) || shortens(drop_abi_tags, &forms->form));
}

bool short_forms_next(struct short_forms *forms)
{
	forms->is_whole = forms->next_variant == 0;
	while (forms->next_step < COUNT_OF(steps))
		if (shortens(steps[forms->next_step++], &forms->form))
			return true;
	while (forms->next_variant < VARIANT_COUNT) {
		if (begin_variant(forms, forms->next_variant++)) {
			forms->next_step = 0;
			return true;
		}
	}
	const struct parsed_name *name = &forms->name;
	if (forms->has_given_stem || !name->text[name->stem_length])
		return false;
	forms->has_given_stem = true;
	return set_form(forms, name->text, name->stem_length);
}

void short_forms_deinit(struct short_forms *forms)
{
	free(forms->form.items);
	free(forms->demangled.items);
}

bool short_forms_are_equal(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, " ");
		b += strspn(b, " ");
		if (*a != *b || !*a)
			return *a == *b;
	}
}
