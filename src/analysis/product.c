#include "analysis/product.h"

#include <stdlib.h>

#include "base/text.h"

enum of_status product_note(struct product_result *product, struct product_module *module,
			    enum of_status status, const struct of_error *cause,
			    struct of_error *err)
{
	if (status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	module->status = status;
	return arena_string(&product->arena, status == OF_OK ? NULL : cause->message,
			    &module->problem, err);
}

static int by_name(const void *left, const void *right)
{
	const struct product_module *a = left, *b = right;
	int order = strcmp(a->name, b->name);
	return order || !a->binary || !b->binary ? order : strcmp(a->binary, b->binary);
}

void product_sort(struct product_result *product)
{
	ARRAY_SORT(product->modules, by_name);
}

size_t product_count_failures(const struct product_result *product)
{
	size_t count = 0;
	ARRAY_EACH (module, product->modules)
		count += module->status != OF_OK;
	return count;
}

enum of_status product_status(const struct product_result *product, struct of_error *err)
{
	const struct product_module *worst = NULL;
	ARRAY_EACH (module, product->modules)
		if (module->status != OF_OK &&
		    (!worst || (worst->status == OF_E_CHECK && module->status != OF_E_CHECK)))
			worst = module;
	if (!worst)
		return OF_OK;
	size_t failures = product_count_failures(product), count = product->modules.count;
	return FAIL(err, worst->status, "%zu of %zu module%s failed%s %s", failures, count,
		    plural(count), failures > 1 ? ", among them" : ":", worst->problem);
}

static void add_usage(struct page_usage *sum, const struct page_usage *usage)
{
	sum->functions += usage->functions;
	sum->bytes += usage->bytes;
	sum->pages += usage->pages;
	sum->floor += usage->floor;
}

static void add_blocks(struct block_usage *sum, const struct block_usage *usage)
{
	sum->blocks += usage->blocks;
	sum->bytes += usage->bytes;
	sum->pages += usage->pages;
	sum->limit += usage->limit;
}

static enum of_status add_pages(struct pages_result *sum, const struct pages_result *pages,
				struct of_error *err)
{
	sum->page_size = pages->page_size;
	sum->code_pages += pages->code_pages;
	TRY(ARRAY_EXTEND(sum->runs, pages->runs.count, err));
	for (size_t i = 0; i < pages->runs.count; i++) {
		struct run_pages *total = &sum->runs.items[i];
		const struct run_pages *run = &pages->runs.items[i];
		total->header = run->header;
		add_usage(&total->usage, &run->usage);
		for (size_t size = 0; size < STANDARD_PAGE_SIZE_COUNT; size++) {
			add_usage(&total->standard[size], &run->standard[size]);
			add_blocks(&total->standard_blocks[size], &run->standard_blocks[size]);
		}
		add_blocks(&total->blocks, &run->blocks);
	}
	return OF_OK;
}

enum of_status product_sum_pages(struct product_result *product, struct of_error *err)
{
	ARRAY_EACH (module, product->modules) {
		if (!module->linked)
			continue;
		TRY(add_pages(&product->linked, module->linked, err));
		TRY(add_pages(&product->predicted,
			      module->predicted ? module->predicted : module->linked, err));
	}
	return OF_OK;
}

void product_result_deinit(struct product_result *product)
{
	free(product->modules.items);
	free(product->without_order.items);
	pages_result_deinit(&product->linked);
	pages_result_deinit(&product->predicted);
	arena_deinit(&product->arena);
}
