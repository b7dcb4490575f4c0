/* The function profile of the M5 and gem5 simulators: a flat table, and a tree of samples. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

/* Each node becomes its whole stack, so a long thin tree grows with the square of its depth. */
#define FRAME_LIMIT 1000000000

enum section_kind {
	SECTION_FLAT,
	SECTION_TREE,
	SECTION_OTHER,
};

struct row {
	const char *name;
	uint64_t count;
};

struct node {
	struct row row; /* with no name until the node's own line is read */
	uint32_t parent, first_child, next_sibling;
};

struct tree {
	struct id_table ids;
	ARRAY(struct node) nodes;
};

struct gem5 {
	struct trace_reading *reading;
	struct input *input;
	ARRAY(struct row) rows;
	struct tree tree;
	struct arena names;
	bool has_several_dumps, awaits_tree;
};

static void tree_deinit(struct tree *tree)
{
	id_table_deinit(&tree->ids);
	free(tree->nodes.items);
	*tree = (struct tree){0};
}

static void gem5_deinit(struct gem5 *gem5)
{
	free(gem5->rows.items);
	tree_deinit(&gem5->tree);
	arena_deinit(&gem5->names);
}

static enum of_status damaged(const struct gem5 *gem5, const char *problem, struct of_error *err)
{
	return FAIL_AT_LINE(gem5->input, err, "%s; copy the profile or run the simulator again",
			    problem);
}

static enum of_status read_row(struct gem5 *gem5, char *line, struct of_error *err)
{
	struct row row;
	const char *count = cut_last_word(line);
	if (!count || !parse_decimal(count, &row.count))
		return damaged(gem5, "expected a name and a count", err);
	TRY(arena_string(&gem5->names, line, &row.name, err));
	return ARRAY_PUSH(gem5->rows, row, err);
}

static enum of_status find_node(struct tree *tree, uint64_t id, uint32_t *node,
				struct of_error *err)
{
	TRY(id_table_add(&tree->ids, &id, sizeof id, node, err));
	struct node added = {.parent = NO_INDEX, .first_child = NO_INDEX, .next_sibling = NO_INDEX};
	return *node < tree->nodes.count ? OF_OK : ARRAY_PUSH(tree->nodes, added, err);
}

/* Children are added from the last to the first. */
static enum of_status add_child(struct gem5 *gem5, uint32_t parent, const char *word,
				struct of_error *err)
{
	uint64_t id;
	if (!scan_number(&word, &id) || *word)
		return damaged(gem5, "expected the id of a child", err);
	uint32_t child;
	TRY(find_node(&gem5->tree, id, &child, err));
	struct node *nodes = gem5->tree.nodes.items;
	if (id == 0 || nodes[child].parent != NO_INDEX)
		return damaged(gem5, "not a tree: a node has two parents, or is its own ancestor",
			       err);
	nodes[child].parent = parent;
	nodes[child].next_sibling = nodes[parent].first_child;
	nodes[parent].first_child = child;
	return OF_OK;
}

/* Works from the right, because a name that went through c++filt has spaces. */
static enum of_status read_node(struct gem5 *gem5, char *line, struct of_error *err)
{
	static const char expected[] = "expected an id, a name, a count and the children's ids";
	const char *after_id = line;
	uint64_t id;
	if (!scan_number(&after_id, &id) || !is_blank(*after_id))
		return damaged(gem5, expected, err);
	uint32_t node;
	TRY(find_node(&gem5->tree, id, &node, err));
	if (gem5->tree.nodes.items[node].row.name)
		return damaged(gem5, "this id is used twice", err);

	char *word = line + strlen(line);
	for (;; word--) {
		for (*word = '\0'; word > after_id && !is_blank(word[-1]);)
			word--;
		if (word == after_id)
			return damaged(gem5, expected, err);
		if (text_after(word, "0x"))
			TRY(add_child(gem5, node, word, err));
		else if (*word)
			break;
	}
	struct row *row = &gem5->tree.nodes.items[node].row;
	if (!parse_decimal(word, &row->count))
		return damaged(gem5, expected, err);
	*word = '\0';
	const char *name = text_trim(line + (after_id - line));
	return arena_string(&gem5->names, *name ? name : "unknown", &row->name, err);
}

/* Dumps of one run overlap, so a later one replaces an earlier. */
static enum section_kind begin_section(struct gem5 *gem5, const char *title)
{
	if (text_equals(title, "PC data")) {
		gem5->has_several_dumps |= gem5->rows.count > 0;
		gem5->rows.count = 0;
		gem5->awaits_tree = true;
		return SECTION_FLAT;
	}
	if (!text_equals(title, "function data"))
		return SECTION_OTHER;
	gem5->has_several_dumps |= gem5->tree.nodes.count > 0;
	gem5->awaits_tree = false;
	tree_deinit(&gem5->tree);
	return SECTION_TREE;
}

static enum of_status read_sections(struct gem5 *gem5, struct of_error *err)
{
	enum section_kind section = SECTION_FLAT; /* the older m5prof file has only that */
	TRY_EACH_LINE (line, input_content_line, gem5->input, err) {
		const char *title = text_after(line, ">>>");
		enum of_status status = OF_OK;
		if (title)
			section = begin_section(gem5, skip_blanks(title));
		else if (section == SECTION_FLAT)
			status = read_row(gem5, line, err);
		else if (section == SECTION_TREE)
			status = read_node(gem5, line, err);
		if (status != OF_E_INPUT || !gem5->input->line_was_cut)
			TRY(status);
		else
			reading_warn_of_cut_line(gem5->reading, gem5->input);
	}
	return OF_OK;
}

/* The node after @index in depth-first order, or NO_INDEX. It keeps *@depth up to date. */
static uint32_t next_node(const struct node *nodes, uint32_t index, size_t *depth)
{
	if (nodes[index].first_child != NO_INDEX) {
		++*depth;
		return nodes[index].first_child;
	}
	for (; *depth && nodes[index].next_sibling == NO_INDEX; --*depth)
		index = nodes[index].parent;
	return *depth ? nodes[index].next_sibling : NO_INDEX;
}

/* A path that was seen and never sampled is kept too, as a stack with no samples. */
static bool needs_stack(const struct node *nodes, uint32_t index)
{
	uint32_t child = nodes[index].first_child;
	return nodes[index].row.count || child == NO_INDEX || !nodes[child].row.name;
}

static enum of_status check_tree(const struct gem5 *gem5, uint32_t root, struct of_error *err)
{
	const struct node *nodes = gem5->tree.nodes.items;
	const char *path = gem5->input->name;
	size_t reached = 0, undefined = 0, depth = 0;
	uint64_t frames = 0;
	for (uint32_t i = root; i < gem5->tree.nodes.count; i = next_node(nodes, i, &depth)) {
		reached++;
		undefined += !nodes[i].row.name;
		frames += needs_stack(nodes, i) ? depth : 0;
	}
	if (reached < gem5->tree.nodes.count)
		return FAIL(err, OF_E_INPUT,
			    "%s: not a tree: %s; copy the profile or run the simulator again", path,
			    root == NO_INDEX ? "there is no root, with the id 0"
					     : "some nodes form a cycle, or have no parent");
	if (frames > FRAME_LIMIT)
		return FAIL(
			err, OF_E_LIMIT,
			"%s: the tree's stacks have more than the limit of %d frames; check that "
			"this is the right file",
			path, FRAME_LIMIT);
	if (undefined)
		warnings_add(gem5->reading->warnings,
			     "%s: the tree is cut short: the lines of %zu node%s are missing", path,
			     undefined, plural(undefined));
	return OF_OK;
}

static enum of_status find_symbol(struct gem5 *gem5, const char *name, uint32_t *symbol,
				  struct of_error *err)
{
	struct symbolizer *symbolizer = gem5->reading->symbolizer;
	bool is_user = text_equals(name, "user");
	struct reported_code code = {.name = text_equals(name, "0") ? "0x0" : name};
	TRY(symbolizer_use_object(symbolizer, is_user ? UNNAMED_OBJECT : UNNAMED_KERNEL, NULL,
				  &code.object, err));
	if (is_user || text_equals(name, "console") || text_equals(name, "unknown") ||
	    text_after(code.name, "0x"))
		return symbolizer_add_other(symbolizer, code.object, code.name, CODE_UNKNOWN,
					    symbol, err);
	return symbolizer_find(symbolizer, &code, symbol, err);
}

static enum of_status send_tree(struct gem5 *gem5, uint32_t root, struct of_error *err)
{
	const struct node *nodes = gem5->tree.nodes.items;
	AUTO_FREE index_array frames = {0};
	size_t depth = 0;
	for (uint32_t i = root; i != NO_INDEX; i = next_node(nodes, i, &depth)) {
		if (!nodes[i].row.name)
			continue;
		TRY(ARRAY_EXTEND(frames, depth, err));
		if (depth)
			TRY(find_symbol(gem5, nodes[i].row.name, &frames.items[depth - 1], err));
		struct event event = {.kind = EVENT_STACK,
				      .amount = nodes[i].row.count,
				      .frames = frames.items,
				      .depth = depth};
		if (depth ? needs_stack(nodes, i) : event.amount > 0)
			TRY(sink_accept(gem5->reading->sink, &event, err));
	}
	return OF_OK;
}

static enum of_status read_gem5(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(gem5) struct gem5 gem5 = {.reading = reading, .input = reading->input};
	TRY(read_sections(&gem5, err));
	uint32_t root = id_table_find(&gem5.tree.ids, &(uint64_t){0}, sizeof(uint64_t));
	TRY(check_tree(&gem5, root, err));
	if (gem5.awaits_tree && !gem5.tree.nodes.count)
		warnings_add(reading->warnings,
			     "%s: the profile is cut short: it has no `>>>function data`",
			     gem5.input->name);
	if (gem5.has_several_dumps)
		warnings_add(reading->warnings,
			     "%s: holds several dumps, and only the last is read; to add dumps up, "
			     "give each as a file",
			     gem5.input->name);

	bool has_tree = gem5.tree.nodes.count > 1;
	unsigned content = (gem5.rows.count ? RUN_HAS_COSTS : 0) | (has_tree ? RUN_HAS_STACKS : 0);
	TRY(reading_begin_run(
		reading, (struct run_header){.content = content, .cost_unit = UNIT_SAMPLES}, err));
	ARRAY_EACH (row, gem5.rows) {
		struct event event = {.kind = EVENT_COST, .amount = row->count};
		TRY(find_symbol(&gem5, row->name, &event.symbol, err));
		TRY(sink_accept(reading->sink, &event, err));
	}
	if (has_tree)
		TRY(send_tree(&gem5, root, err));
	return OF_OK;
}

static bool recognizes(const struct trace_head *head)
{
	struct head_lines lines;
	head_lines_init(&lines, head);
	const char *line = head_lines_next(&lines);
	if (text_after(path_file_name(head->path), "m5prof."))
		return line != NULL;
	for (bool is_sectioned = line && text_after(line, ">>>"); is_sectioned && line;
	     line = head_lines_next(&lines))
		if (text_equals(line, ">>>PC data") || text_equals(line, ">>>function data"))
			return true;
	return false;
}

const struct trace_reader gem5_reader = {
	.name = "gem5",
	.summary = "a function profile of the gem5 or M5 simulator",
	.recognizes = recognizes,
	.read = read_gem5,
};
