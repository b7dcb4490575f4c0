#include "report/diff.h"

static void put_side(struct json_writer *json, const char *key, const struct diff_side *side)
{
	json_begin_object(json, key);
	json_put_text(json, "path", side->path);
	json_put_count(json, "names", side->names.list.count);
	if (side->binary)
		json_put_count(json, "bytes", side->bytes);
	json_end_object(json);
}

static void put_names(struct json_writer *json, const char *key, const diff_name_array *names)
{
	json_begin_array(json, key);
	ARRAY_EACH (item, *names)
		json_put_text(json, NULL, item->name);
	json_end_array(json);
}

static void put_changes(struct json_writer *json, const struct diff_result *diff)
{
	json_begin_array(json, "renamed");
	ARRAY_EACH (pair, diff->renamed) {
		json_begin_object(json, NULL);
		json_put_text(json, "name", pair->new_name);
		json_put_text(json, "old_name", pair->old_name);
		json_put_text(json, "rule", match_rule_name(pair->rule));
		json_end_object(json);
	}
	json_end_array(json);
	json_begin_array(json, "moved");
	ARRAY_EACH (pair, diff->moved) {
		json_begin_object(json, NULL);
		json_put_text(json, "name", pair->new_name);
		json_put_count(json, "position", pair->new_position + 1);
		json_put_count(json, "old_position", pair->old_position + 1);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_sizes(struct json_writer *json, const struct diff_result *diff)
{
	json_put_count(json, "added_bytes", diff->new.only_bytes);
	json_put_count(json, "removed_bytes", diff->old.only_bytes);
	json_begin_array(json, "resized");
	ARRAY_EACH (pair, diff->resized) {
		json_begin_object(json, NULL);
		json_put_text(json, "name", pair->new_name);
		json_put_count(json, "size", pair->new_size);
		json_put_count(json, "old_size", pair->old_size);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_prediction(struct json_writer *json, const char *key, uint64_t pages)
{
	if (pages == PAGES_NOT_KNOWN)
		json_put_text(json, key, NULL);
	else
		json_put_count(json, key, pages);
}

static void put_pages(struct json_writer *json, const struct diff_pages *pages)
{
	json_begin_object(json, "pages");
	json_put_count(json, "page_size", pages->page_size);
	json_put_count(json, "floor", pages->floor);
	json_put_count(json, "new", pages->with_new);
	put_prediction(json, "old", pages->with_old);
	put_prediction(json, "old_patched", pages->with_old_patched);
	json_end_object(json);
}

static void put_data(struct json_writer *json, const struct diff_data *data)
{
	json_begin_object(json, "data");
	json_put_count(json, "old_names", data->old_names);
	json_put_count(json, "new_names", data->new_names);
	put_names(json, "added", &data->added);
	put_names(json, "removed", &data->removed);
	json_end_object(json);
}

void report_diff_members(struct json_writer *json, const struct diff_result *diff)
{
	put_side(json, "old", &diff->old);
	put_side(json, "new", &diff->new);
	json_put_count(json, "common", diff->common);
	json_put_number(json, "churn_percent", diff->churn);
	json_put_number(json, "distance", diff->distance);
	json_put_count(json, "rank_difference", diff->rank_difference);
	json_put_count(json, "inverted_pairs", diff->inverted_pairs);
	put_names(json, "added", &diff->added);
	put_names(json, "removed", &diff->removed);
	put_changes(json, diff);
	if (diff->new.binary)
		put_sizes(json, diff);
	if (diff->pages.page_size)
		put_pages(json, &diff->pages);
	if (diff->data.old_names || diff->data.new_names)
		put_data(json, &diff->data);
}

void report_diff_json(struct report *report, const struct diff_result *diff)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	report_diff_members(&json, diff);
	json_end_object(&json);
}
