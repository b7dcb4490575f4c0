/* Counts the keys of a JSON file with the product's own base layer: real code to be covered. */
#include "base/groups.h"
#include "base/json_reader.h"
#include "base/json_writer.h"

int main(int count, char **arguments)
{
	AUTO(input) struct input *input = NULL;
	if (count != 2 || input_open(arguments[1], &input, NULL) != OF_OK)
		return 1;
	SCOPED(json_reader)
	struct json_reader reader = {.input = input, .damage = "", .advice = ""};
	SCOPED(groups) struct groups keys = {0};
	while (json_read(&reader, NULL) == OF_OK && reader.depth)
		if (reader.key.count &&
		    groups_add(&keys, reader.key.items, reader.key.count, 0, NULL) != OF_OK)
			return 1;
	struct json_writer writer = {.file = stdout};
	json_begin_object(&writer, NULL);
	json_put_text(&writer, "file", input->name);
	json_put_count(&writer, "keys", keys.keys.count);
	json_end_object(&writer);
	return 0;
}
