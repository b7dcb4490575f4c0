#include "analysis/function_list.h"

static enum of_status list_one_module(const struct profile *profile,
				      const struct module_profile *view, function_list *list,
				      struct of_error *err)
{
	AUTO_FREE bool *listed = NULL;
	TRY(ALLOCATE(listed, view->binary->functions.count, err));
	ARRAY_EACH (sighting, profile->sightings) {
		size_t count;
		const uint32_t *functions =
			module_profile_functions(view, sighting->symbol, &count);
		for (size_t i = 0; i < count; i++) {
			struct listed_function row = {
				.function = &view->binary->functions.items[functions[i]],
				.module = catalog_module_of(&profile->catalog, sighting->symbol),
				.binary = view->binary_is_from_traces ? NULL : view->binary,
				.sighting = sighting,
			};
			if (!listed[functions[i]])
				TRY(ARRAY_PUSH(*list, row, err));
			listed[functions[i]] = true;
		}
	}
	return OF_OK;
}

/* Two builds of one file are two modules, but a function that both have is listed once. */
static enum of_status list_all_modules(const struct profile *profile, function_list *list,
				       struct of_error *err)
{
	SCOPED(id_table) struct id_table names = {0};
	AUTO_FREE ARRAY(struct sighting) first_by_name = {0};
	AUTO_FREE text_buffer key = {0};
	const struct symbol *symbols = profile->catalog.symbols.items;
	ARRAY_EACH (sighting, profile->sightings) {
		const struct symbol *symbol = &symbols[sighting->symbol];
		const struct module *module =
			catalog_module_of(&profile->catalog, sighting->symbol);
		const char *file_name = path_file_name(module->path);
		key.count = 0;
		TRY(text_append(&key, file_name, strlen(file_name) + 1, err));
		TRY(text_append(&key, symbol->function.name, strlen(symbol->function.name), err));
		uint32_t id;
		TRY(id_table_add(&names, key.items, key.count, &id, err));
		if (id >= first_by_name.count)
			TRY(ARRAY_PUSH(first_by_name, *sighting, err));
		const struct sighting *first = &first_by_name.items[id];
		if (first->run != sighting->run && symbols[first->symbol].module != symbol->module)
			continue;
		struct listed_function row = {&symbol->function, module, module->binary, sighting};
		TRY(ARRAY_PUSH(*list, row, err));
	}
	return OF_OK;
}

enum of_status function_list_make(const struct profile *profile, const struct module_profile *view,
				  function_list *list, struct of_error *err)
{
	return view ? list_one_module(profile, view, list, err)
		    : list_all_modules(profile, list, err);
}
