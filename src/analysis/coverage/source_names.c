#include "analysis/coverage/source_names.h"

#include "names/demangle.h"
#include "names/short_forms.h"

/* The name without its suffixes, demangled if it can be. */
static enum of_status expand(const char *name, enum demangle_style style, text_buffer *out,
			     struct of_error *err)
{
	AUTO_FREE text_buffer stem = {0};
	bool expanded;
	TRY(text_append(&stem, name, name_base_length(name), err));
	TRY(demangle_as(stem.items, style, out, &expanded, err));
	if (expanded)
		return OF_OK;
	out->count = 0;
	return text_append(out, stem.items, stem.count, err);
}

enum of_status source_name_generic(const char *name, text_buffer *out, struct of_error *err)
{
	TRY(expand(name, DEMANGLE_BARE, out, err));
	short_form_drop_template_arguments(out->items);
	out->count = strlen(out->items);
	return OF_OK;
}

const char *source_name_last_part(const char *generic)
{
	for (const char *colons; (colons = strstr(generic, "::"));)
		generic = colons + 2;
	return generic;
}

static enum of_status closure_depth(const char *name, text_buffer *out, struct of_error *err)
{
	size_t depth = 0;
	TRY(source_name_generic(name, out, err));
	for (const char *at = out->items; (at = strstr(at, "{closure")); at++)
		depth++;
	out->count = 0;
	return text_append(out, &depth, depth ? sizeof depth : 0, err);
}

static bool has_template_arguments(text_buffer *name)
{
	short_form_drop_template_arguments(name->items);
	return strlen(name->items) < name->count;
}

enum of_status source_name_variant(const char *linkage_name, text_buffer *out, struct of_error *err)
{
	enum name_language language =
		linkage_name ? name_parse(linkage_name).language : LANGUAGE_PLAIN;
	if (language == LANGUAGE_RUST)
		return closure_depth(linkage_name, out, err);
	if (language == LANGUAGE_CPP) {
		TRY(expand(linkage_name, DEMANGLE_BARE, out, err));
		if (!has_template_arguments(out))
			return expand(linkage_name, DEMANGLE_USUAL, out, err);
	}
	out->count = 0;
	return text_append(out, "", 0, err);
}

bool source_name_may_be_of_test_harness(const char *linkage_name, uint32_t line)
{
	return line == 1 && linkage_name && strstr(linkage_name, "4main") &&
	       name_parse(linkage_name).language == LANGUAGE_RUST;
}
