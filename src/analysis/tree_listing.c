#include "analysis/tree_listing.h"

#include <stdlib.h>

#include "analysis/flat_profile.h"
#include "profile/counts.h"

/* What the listing works out for each node. */
struct node_facts {
	uint64_t total, left_out;
	uint32_t row_count; /* itself and its listed descendants; 0 if it is not listed */
	uint32_t row;
};

struct sibling {
	uint32_t node, parent;
	uint64_t rank;
	const char *name; /* breaks ties, unless it is NULL */
};

typedef ARRAY(struct sibling) sibling_array;

/* A child's index is above its parent's, so going backwards sums the tree. */
static void sum_up(const struct call_tree *tree, double threshold, struct node_facts *facts)
{
	const struct call_node *nodes = tree->nodes.items;
	uint64_t whole = 0;
	ARRAY_EACH (node, tree->nodes)
		count_add(&whole, node->self);
	for (size_t i = tree->nodes.count - 1; i > ROOT_NODE; i--) {
		struct node_facts *own = &facts[i], *parent = &facts[nodes[i].parent];
		count_add(&own->total, nodes[i].self);
		count_add(&parent->total, own->total);
		if (share_of_total(own->total, whole) >= threshold)
			parent->row_count += ++own->row_count;
		else
			count_add(&parent->left_out, own->total);
	}
	facts[ROOT_NODE].total = whole;
	facts[ROOT_NODE].row_count++;
}

static int by_parent_then_rank(const void *left, const void *right)
{
	const struct sibling *a = left, *b = right;
	if (a->parent != b->parent)
		return COMPARE(a->parent, b->parent);
	if (a->rank != b->rank)
		return COMPARE(a->rank, b->rank);
	int order = a->name ? strcmp(a->name, b->name) : 0;
	return order ? order : COMPARE(a->node, b->node);
}

static enum of_status sort_siblings(struct tree_listing *listing, const struct call_tree *tree,
				    const struct node_facts *facts, bool by_address,
				    sibling_array *siblings, struct of_error *err)
{
	for (uint32_t i = ROOT_NODE + 1; i < tree->nodes.count; i++) {
		const struct call_node *node = &tree->nodes.items[i];
		if (!facts[i].row_count)
			continue;
		struct sibling sibling = {i, node->parent, UINT64_MAX - facts[i].total, NULL};
		if (by_address)
			sibling.rank = tree->catalog->symbols.items[node->symbol].function.address;
		else
			TRY(shown_name(&listing->names, node->symbol, &sibling.name, err));
		TRY(ARRAY_PUSH(*siblings, sibling, err));
	}
	ARRAY_SORT(*siblings, by_parent_then_rank);
	return OF_OK;
}

static enum of_status fill_row(struct tree_listing *listing, const struct call_node *node,
			       const struct node_facts *facts, uint32_t parent_row,
			       struct of_error *err)
{
	struct tree_row *row = &listing->rows.items[facts->row];
	*row = (struct tree_row){.parent = parent_row,
				 .end = facts->row + facts->row_count,
				 .self = node->self,
				 .total = facts->total,
				 .calls = node->calls,
				 .left_out = facts->left_out};
	if (parent_row == NO_INDEX)
		return OF_OK;
	const struct catalog *catalog = listing->names.catalog;
	row->depth = listing->rows.items[parent_row].depth + 1;
	row->function = &catalog->symbols.items[node->symbol].function;
	row->module = catalog_module_of(catalog, node->symbol);
	return shown_name(&listing->names, node->symbol, &row->shown_name, err);
}

enum of_status tree_listing_init(struct tree_listing *listing, const struct call_tree *tree,
				 const struct tree_options *options, struct of_error *err)
{
	listing->names =
		(struct shown_names){.catalog = tree->catalog, .demangles = options->demangles};
	listing->unit = tree->runs.unit;
	listing->has_calls = tree->runs.has_calls;
	AUTO_FREE struct node_facts *facts = NULL;
	TRY(ALLOCATE(facts, tree->nodes.count, err));
	sum_up(tree, options->threshold, facts);
	listing->paths_left_out = tree->nodes.count - facts[ROOT_NODE].row_count;
	AUTO_FREE sibling_array siblings = {0};
	TRY(sort_siblings(listing, tree, facts, options->sorts_by_address, &siblings, err));

	TRY(ARRAY_EXTEND(listing->rows, siblings.count + 1, err));
	TRY(fill_row(listing, tree->nodes.items, facts, NO_INDEX, err));
	uint32_t parent = NO_INDEX, next_row = 0;
	ARRAY_EACH (sibling, siblings) {
		if (sibling->parent != parent)
			next_row = facts[parent = sibling->parent].row + 1;
		struct node_facts *own = &facts[sibling->node];
		own->row = next_row;
		next_row += own->row_count;
		TRY(fill_row(listing, &tree->nodes.items[sibling->node], own, facts[parent].row,
			     err));
	}
	return OF_OK;
}

void tree_listing_deinit(struct tree_listing *listing)
{
	free(listing->rows.items);
	shown_names_deinit(&listing->names);
}
