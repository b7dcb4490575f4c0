/* The data lines of two order files, compared as sets: their order counts for little. */
#include "analysis/diff/steps.h"
#include "names/symbol.h"

static enum of_status list_families(const struct order *order, struct id_table *families,
				    text_array *names, struct of_error *err)
{
	ARRAY_EACH (line, order->data) {
		uint32_t id;
		TRY(id_table_add(families, line->name, name_base_length(line->name), &id, err));
		if (id == names->count)
			TRY(ARRAY_PUSH(*names, line->name, err));
	}
	return OF_OK;
}

static enum of_status list_unpaired(const text_array *names, const struct id_table *others,
				    diff_name_array *unpaired, struct of_error *err)
{
	for (uint32_t i = 0; i < names->count; i++)
		if (id_table_find(others, names->items[i], name_base_length(names->items[i])) ==
		    NO_INDEX)
			TRY(ARRAY_PUSH(*unpaired,
				       ((struct diff_name){names->items[i], .position = i}), err));
	return OF_OK;
}

enum of_status diff_compare_data(const struct order *old_order, const struct order *new_order,
				 struct diff_data *data, struct of_error *err)
{
	SCOPED(id_table) struct id_table old_families = {.borrows_keys = true};
	SCOPED(id_table) struct id_table new_families = {.borrows_keys = true};
	AUTO_FREE text_array old_names = {0};
	AUTO_FREE text_array new_names = {0};
	TRY(list_families(old_order, &old_families, &old_names, err));
	TRY(list_families(new_order, &new_families, &new_names, err));
	data->old_names = old_names.count;
	data->new_names = new_names.count;
	TRY(list_unpaired(&new_names, &old_families, &data->added, err));
	return list_unpaired(&old_names, &new_families, &data->removed, err);
}
