#include "jobs/product/orders.h"

#include "base/path.h"
#include "base/text.h"
#include "order/blocks/list.h"
#include "order/order_dir.h"

enum of_status order_text(const struct write_request *request, char **text, struct of_error *err)
{
	size_t size;
	FILE *file = open_memstream(text, &size);
	if (!file)
		return FAIL_NO_MEMORY(err);
	enum of_status status = order_write(request, file, err);
	bool is_whole = !ferror(file);
	is_whole &= fclose(file) == 0 && *text;
	return status != OF_OK || is_whole ? status : FAIL_NO_MEMORY(err);
}

enum of_status new_orders_add(struct new_orders *orders, const char *name, const char *text,
			      struct of_error *err)
{
	const char *path;
	uint32_t id;
	TRY(id_table_add_text(&orders->names, name, &id, err));
	TRY(arena_format(&orders->set.arena, &path, err, "%s" ORDER_SUFFIX, name));
	TRY(path_join(&orders->set.arena, orders->directory, path, &path, err));
	return output_set_add(&orders->set, path, text, strlen(text), err);
}

enum of_status new_orders_add_blocks(struct new_orders *orders, const char *directory,
				     const char *name, const char *text, struct of_error *err)
{
	const char *path;
	TRY(block_list_path(directory, name, &orders->set.arena, &path, err));
	return output_set_add(&orders->set, path, text, strlen(text), err);
}

enum of_status new_orders_commit(struct new_orders *orders, const struct warnings *warnings,
				 struct of_error *err)
{
	AUTO_FREE text_array present = {0}, others = {0};
	if (path_is_directory(orders->directory))
		TRY(order_dir_list(orders->directory, &orders->set.arena, &present, err));
	ARRAY_EACH (order, present) {
		const char *name;
		TRY(order_dir_name_of(orders->directory, *order, &orders->set.arena, &name, err));
		if (id_table_find_text(&orders->names, name) == NO_INDEX)
			TRY(ARRAY_PUSH(others, *order, err));
	}
	TRY(output_set_commit(&orders->set, err));
	ARRAY_EACH (order, others)
		warnings_add(
			warnings,
			"%s: was there before, and is left as it is; remove it if it is out of "
			"date",
			*order);
	return OF_OK;
}

void new_orders_deinit(struct new_orders *orders)
{
	output_set_deinit(&orders->set);
	id_table_deinit(&orders->names);
}
