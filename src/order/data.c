#include "order/data.h"

#include <stdlib.h>

#include "names/symbol.h"

enum of_status resolved_data_read_objects(struct resolved_data *data, const struct binary *binary,
					  struct of_error *err)
{
	if (data->has_objects)
		return OF_OK;
	data->has_objects = data->families.borrows_keys = data->taken.borrows_keys = true;
	TRY(binary_read_objects(binary, &data->objects, err));
	TRY(ALLOCATE(data->is_listed, data->objects.count, err));
	TRY(ALLOCATE(data->next_member, data->objects.count, err));
	for (uint32_t i = data->objects.count; i-- > 0;) {
		const char *name = data->objects.items[i].name;
		uint32_t family;
		TRY(id_table_add(&data->families, name, name_base_length(name), &family, err));
		if (family == data->family_list.count)
			TRY(ARRAY_PUSH(data->family_list, ((struct data_family){NO_INDEX, 0}),
				       err));
		struct data_family *members = &data->family_list.items[family];
		data->next_member[i] = members->first;
		members->first = i;
		members->read_only_bytes +=
			data->objects.items[i].is_read_only ? data->objects.items[i].size : 0;
	}
	return OF_OK;
}

static uint32_t find_family(const struct resolved_data *data, const char *name)
{
	return id_table_find(&data->families, name, name_base_length(name));
}

uint64_t resolved_data_family_size(const struct resolved_data *data, const char *name)
{
	uint32_t family = find_family(data, name);
	return family == NO_INDEX ? 0 : data->family_list.items[family].read_only_bytes;
}

/* Lists the objects that @entry means, and says whether there are any, listed before or not. */
static enum of_status list_objects(struct resolved_data *data, struct data_entry *entry,
				   bool *is_found, struct of_error *err)
{
	uint32_t family = find_family(data, entry->name);
	entry->objects.first = data->listed.count;
	*is_found = false;
	for (uint32_t i = family == NO_INDEX ? NO_INDEX : data->family_list.items[family].first;
	     i != NO_INDEX; i = data->next_member[i]) {
		const struct data_object *object = &data->objects.items[i];
		if (entry->is_bare ? !text_equals(object->name, entry->name)
				   : !object->is_read_only)
			continue;
		*is_found = true;
		if (!data->is_listed[i])
			TRY(ARRAY_PUSH(data->listed, i, err));
		data->is_listed[i] = true;
	}
	entry->objects.count = data->listed.count - entry->objects.first;
	return OF_OK;
}

enum of_status resolved_data_add_line(struct resolved_data *data, const struct binary *binary,
				      const char *name, uint64_t line, struct of_error *err)
{
	TRY(resolved_data_read_objects(data, binary, err));
	uint32_t id, known = data->taken.count;
	TRY(id_table_add(&data->taken, name, name_base_length(name), &id, err));
	if (id < known)
		return OF_OK;
	struct data_entry entry = {.name = name, .line = line};
	bool is_found;
	TRY(list_objects(data, &entry, &is_found, err));
	data->missing += !is_found;
	return entry.objects.count || !is_found ? ARRAY_PUSH(data->entries, entry, err) : OF_OK;
}

enum of_status resolved_data_add_symbol(struct resolved_data *data, const struct binary *binary,
					const char *name, uint64_t line, bool *is_data,
					struct of_error *err)
{
	TRY(resolved_data_read_objects(data, binary, err));
	struct data_entry entry = {name, line, .is_bare = true};
	TRY(list_objects(data, &entry, is_data, err));
	return entry.objects.count ? ARRAY_PUSH(data->entries, entry, err) : OF_OK;
}

void resolved_data_deinit(struct resolved_data *data)
{
	free(data->objects.items);
	free(data->entries.items);
	free(data->listed.items);
	free(data->is_listed);
	free(data->family_list.items);
	free(data->next_member);
	id_table_deinit(&data->families);
	id_table_deinit(&data->taken);
}
