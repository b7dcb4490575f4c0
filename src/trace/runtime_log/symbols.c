#include "trace/runtime_log/symbols.h"

#include <stdlib.h>

#include "binary/dispatch.h"

/* The runtime stops at 4096. */
#define SEGMENT_LIMIT 16384

void log_symbols_deinit(struct log_symbols *symbols)
{
	ARRAY_EACH (space, symbols->spaces)
		free(space->mappings.items);
	free(symbols->spaces.items);
	free(symbols->was_tried.items);
	id_table_deinit(&symbols->space_ids);
}

enum of_status log_symbols_space(struct log_symbols *symbols, const struct runtime_log *log,
				 uint32_t process, uint32_t *space, struct of_error *err)
{
	uint64_t key[] = {log->file, process};
	TRY(id_table_add(&symbols->space_ids, key, sizeof key, space, err));
	return ARRAY_EXTEND(symbols->spaces, (size_t)*space + 1, err);
}

static bool has_logged_segment(const struct binary *binary, const struct log_module *logged)
{
	ARRAY_EACH (segment, binary->segments)
		if (segment->address == logged->link_address &&
		    segment->memory_size == logged->size)
			return true;
	return false;
}

/* A module whose binary is not found keeps its addresses, so that a later command can name them. */
static enum of_status attach_binary(struct trace_reading *reading, uint32_t module,
				    const struct log_module *logged, struct of_error *err)
{
	struct catalog *catalog = reading->catalog;
	struct binding binding;
	TRY(binder_bind(&catalog->binder, &catalog->modules.items[module], EVIDENCE_LAYOUT,
			&binding, err));
	for (struct build *build = binding.builds; build < binding.builds + BUILDS_PER_MODULE;
	     build++) {
		if (!build->binary || !build->binary->elf)
			continue;
		build->agreed = has_logged_segment(build->binary, logged);
		build->disagreed = !build->agreed;
	}
	const struct build *trusted = binding_trusted(&binding);
	if (trusted)
		return catalog_attach(catalog, module, trusted->binary, err);
	warnings_add(
		reading->warnings,
		"%s%s; its functions in %s stay addresses: give the instrumented file%s%s with -b, "
		"or find it with --root",
		binding.file.problem ? binding.file.problem : binding.file.path,
		binding.file.problem ? "" : ": not the build that was recorded", reading->source,
		logged->build_id[0] ? " of build id " : "", logged->build_id);
	return OF_OK;
}

static enum of_status use_module(struct log_symbols *symbols, const struct log_module *logged,
				 uint32_t *module, struct of_error *err)
{
	struct trace_reading *reading = symbols->reading;
	TRY(reading_use_module(reading, logged->path, logged->build_id[0] ? logged->build_id : NULL,
			       logged->flags, module, err));
	TRY(ARRAY_EXTEND(symbols->was_tried, (size_t)*module + 1, err));
	const struct binary *attached = reading->catalog->modules.items[*module].binary;
	/* Two builds without a build id are one module to the catalog. */
	if (attached && attached->elf && !attached->build_id &&
	    !has_logged_segment(attached, logged))
		return FAIL(err, OF_E_INPUT,
			    "%s: the logs are of different builds of %s; remove the older ones",
			    reading->source, logged->path);
	if (attached || symbols->was_tried.items[*module] || logged->flags & MODULE_NO_FILE)
		return OF_OK;
	symbols->was_tried.items[*module] = true;
	return attach_binary(reading, *module, logged, err);
}

enum of_status log_symbols_load(struct log_symbols *symbols, uint32_t space,
				const struct log_module *logged, struct of_error *err)
{
	struct mapping added = {logged->start, logged->start + logged->size,
				logged->start - logged->link_address, NO_INDEX};
	TRY(use_module(symbols, logged, &added.file, err));
	if (symbols->spaces.items[space].mappings.count >= SEGMENT_LIMIT)
		return FAIL(err, OF_E_LIMIT,
			    "%s: a process has more than the limit of %d modules; instrument fewer",
			    symbols->reading->source, SEGMENT_LIMIT);
	return address_space_map(&symbols->spaces.items[space], added, err);
}

/* gcc gives the hooks the address that the program knows a function by, which may be a stub's. */
static enum of_status find_in_module(struct log_symbols *symbols, uint32_t module, uint64_t address,
				     uint32_t *symbol, struct of_error *err)
{
	struct catalog *catalog = symbols->reading->catalog;
	size_t known = catalog->symbols.count;
	TRY(catalog_add_address(catalog, module, address, symbol, err));
	const struct binary *binary = catalog->modules.items[module].binary;
	if (*symbol < known || symbols->has_met_stub || !binary ||
	    !dispatch_is_stub(binary, address))
		return OF_OK;
	symbols->has_met_stub = true;
	warnings_add(symbols->reading->warnings,
		     "%s: some functions of %s logged only the address of their stub, as gcc's "
		     "target_clones do, and so have no name; `orderfile record` names them",
		     symbols->reading->source, binary->path);
	return OF_OK;
}

enum of_status log_symbols_find(struct log_symbols *symbols, uint32_t space, uint64_t address,
				uint32_t *symbol, struct of_error *err)
{
	struct trace_reading *reading = symbols->reading;
	const struct mapping *mapping = address_space_find(&symbols->spaces.items[space], address);
	if (mapping)
		return find_in_module(symbols, mapping->file, address - mapping->origin, symbol,
				      err);
	/* Only a log that is still being written can have a record without its module. */
	uint32_t module;
	TRY(reading_use_module(reading, "[anonymous]", NULL, MODULE_NO_FILE, &module, err));
	return catalog_add_address(reading->catalog, module, address, symbol, err);
}
