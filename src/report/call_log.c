#include "report/call_log.h"

#include <inttypes.h>

static const char *const step_words[] = {[STEP_ENTER] = "enter",
					 [STEP_EXIT] = "exit",
					 [STEP_UNWIND] = "unwind",
					 [STEP_STRAY_EXIT] = "exit"};

static enum of_status print_name_line(struct call_printer *printer, uint32_t symbol,
				      struct of_error *err)
{
	const char *name;
	TRY(shown_name(&printer->names, symbol, &name, err));
	print_safely(printer->json.file, name);
	fputc('\n', printer->json.file);
	return OF_OK;
}

static enum of_status print_step(struct call_log *log, const struct call_step *step,
				 struct of_error *err)
{
	struct call_printer *printer = CONTAINER_OF(log, struct call_printer, log);
	FILE *file = printer->json.file;
	const struct call_stack *stack = step->stack;
	fprintf(file, "%" PRIu64 " %" PRIu64 ":%" PRIu64 " %-6s ", step->time, stack->process,
		stack->thread, step_words[step->kind]);
	if (step->kind == STEP_STRAY_EXIT)
		fputs("  - ", file);
	else
		fprintf(file, "%3zu ", step->depth);
	TRY(print_name_line(printer, step->symbol, err));
	for (size_t i = 0; printer->shows_stacks && i < stack->frames.count; i++) {
		fprintf(file, "    %zu: %" PRIu64 " ", i, stack->frames.items[i].time);
		TRY(print_name_line(printer, stack->frames.items[i].symbol, err));
	}
	return OF_OK;
}

static void print_run(struct call_log *log, const struct run_header *run)
{
	FILE *file = CONTAINER_OF(log, struct call_printer, log)->json.file;
	if (log->runs.used == 1)
		return;
	fputs("# next run: ", file);
	print_safely(file, run->label);
	fputc('\n', file);
}

static enum of_status put_step(struct call_log *log, const struct call_step *step,
			       struct of_error *err)
{
	struct call_printer *printer = CONTAINER_OF(log, struct call_printer, log);
	struct json_writer *json = &printer->json;
	const struct catalog *catalog = printer->names.catalog;
	const char *name = catalog->symbols.items[step->symbol].function.name, *shown;
	TRY(shown_name(&printer->names, step->symbol, &shown, err));
	json_begin_object(json, NULL);
	json_put_count(json, "run", log->runs.used + log->runs.skipped - 1);
	json_put_count(json, "time", step->time);
	json_put_text(json, "unit", unit_name(printer->unit));
	json_put_count(json, "process", step->stack->process);
	json_put_count(json, "thread", step->stack->thread);
	json_put_text(json, "kind", step_words[step->kind]);
	if (step->kind == STEP_STRAY_EXIT)
		json_put_text(json, "depth", NULL);
	else
		json_put_count(json, "depth", step->depth);
	json_put_text(json, "name", name);
	if (shown != name)
		json_put_text(json, "demangled", shown);
	json_put_text(json, "module", catalog_module_of(catalog, step->symbol)->path);
	if (printer->shows_stacks) {
		json_begin_array(json, "stack");
		ARRAY_EACH (frame, step->stack->frames)
			json_put_text(json, NULL,
				      catalog->symbols.items[frame->symbol].function.name);
		json_end_array(json);
	}
	json_end_object(json);
	return OF_OK;
}

/* The document starts late, so that traces with no calls leave no output at all. */
static void begin_document(struct json_writer *json)
{
	if (json->depth)
		return;
	json_begin_object(json, NULL);
	json_begin_array(json, "calls");
}

static void put_run(struct call_log *log, const struct run_header *run)
{
	struct call_printer *printer = CONTAINER_OF(log, struct call_printer, log);
	printer->unit = run->time_unit;
	begin_document(&printer->json);
}

void call_printer_init(struct call_printer *printer, const struct report *report,
		       const struct catalog *catalog, bool writes_json, bool shows_stacks)
{
	*printer = (struct call_printer){
		.names = {.catalog = catalog, .demangles = report->demangles},
		.json.file = report->file,
		.writes_json = writes_json,
		.shows_stacks = shows_stacks,
	};
	call_log_init(&printer->log);
	printer->log.on_run = writes_json ? put_run : print_run;
	printer->log.on_step = writes_json ? put_step : print_step;
}

void call_printer_finish(struct call_printer *printer)
{
	if (!printer->writes_json)
		return;
	begin_document(&printer->json);
	json_end_array(&printer->json);
	json_end_object(&printer->json);
}

void call_printer_deinit(struct call_printer *printer)
{
	call_log_deinit(&printer->log);
	shown_names_deinit(&printer->names);
}
