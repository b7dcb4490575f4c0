#include "trace/native/writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "trace/native/format.h"

static void begin_record(struct native_writer *writer, const char *word)
{
	fputs_unlocked(word, writer->file);
	writer->records++;
}

static void end_record(struct native_writer *writer)
{
	putc_unlocked('\n', writer->file);
}

static void put_number(struct native_writer *writer, uint64_t number)
{
	char digits[24];
	char *start = digits + sizeof digits;
	do
		*--start = '0' + number % 10;
	while (number /= 10);
	*--start = ' ';
	fwrite_unlocked(start, 1, digits + sizeof digits - start, writer->file);
}

static void put_word(struct native_writer *writer, const char *word)
{
	putc_unlocked(' ', writer->file);
	fputs_unlocked(word, writer->file);
}

static void put_text(struct native_writer *writer, const char *text)
{
	if (!text || !*text || text_equals(text, "-")) {
		put_word(writer, text && *text ? "\\x2d" : "-");
		return;
	}
	putc_unlocked(' ', writer->file);
	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
		if (*byte <= ' ' || *byte >= 0x7f || *byte == '\\')
			fprintf(writer->file, "\\x%02x", *byte);
		else
			putc_unlocked(*byte, writer->file);
	}
}

static void put_flags(struct native_writer *writer, unsigned flags, const char *const *words)
{
	char separator = ' ';
	for (unsigned bit = 0; words[bit]; bit++) {
		if (flags & 1u << bit) {
			fprintf(writer->file, "%c%s", separator, words[bit]);
			separator = ',';
		}
	}
	if (separator == ' ')
		put_word(writer, "-");
}

static bool is_defined(const struct numbering *numbering, uint32_t id)
{
	return id < numbering->serials.count &&
	       numbering->serials.items[id] > numbering->before_header;
}

static enum of_status give_number(struct numbering *numbering, uint32_t id, struct of_error *err)
{
	TRY(ARRAY_EXTEND(numbering->serials, (size_t)id + 1, err));
	numbering->distinct += !numbering->serials.items[id];
	numbering->serials.items[id] = ++numbering->latest;
	return OF_OK;
}

static void put_reference(struct native_writer *writer, const struct numbering *numbering,
			  uint32_t id)
{
	put_number(writer, numbering->serials.items[id] - numbering->before_header - 1);
}

static void put_address(struct native_writer *writer, uint64_t address)
{
	if (address == NO_ADDRESS)
		put_word(writer, "-");
	else
		fprintf(writer->file, " 0x%" PRIx64, address);
}

static enum of_status define_module(struct native_writer *writer, uint32_t id, struct of_error *err)
{
	if (is_defined(&writer->modules, id))
		return OF_OK;
	TRY(give_number(&writer->modules, id, err));
	const struct module *module = &writer->catalog->modules.items[id];
	begin_record(writer, "module");
	put_reference(writer, &writer->modules, id);
	put_text(writer, module->path);
	put_text(writer, module->build_id);
	put_flags(writer, module->flags, native_module_words);
	end_record(writer);
	return OF_OK;
}

/* What is written must be readable. A byte of a name takes at most four in the file. */
static enum of_status check_names_fit(const struct function *function, struct of_error *err)
{
	size_t size = 0, limit = NATIVE_LINE_LIMIT / 8;
	for (uint32_t i = 0; i < function->alias_count; i++)
		size += strlen(function->aliases[i]) + 1;
	if (size <= limit)
		return OF_OK;
	return FAIL(err, OF_E_LIMIT,
		    "%.200s: the names of this function take more than the limit of %zu MiB; link "
		    "without --icf",
		    function->name, limit >> 20);
}

static enum of_status define_symbol(struct native_writer *writer, uint32_t id, struct of_error *err)
{
	if (is_defined(&writer->symbols, id))
		return OF_OK;
	TRY(give_number(&writer->symbols, id, err));
	const struct symbol *symbol = &writer->catalog->symbols.items[id];
	const struct function *function = &symbol->function;
	TRY(check_names_fit(function, err));
	TRY(define_module(writer, symbol->module, err));
	begin_record(writer, "symbol");
	put_reference(writer, &writer->symbols, id);
	put_reference(writer, &writer->modules, symbol->module);
	put_word(writer, native_kind_words[function->kind]);
	put_address(writer, function->address);
	put_number(writer, function->size);
	put_word(writer, native_cold_part_words[function->cold_part]);
	put_text(writer, function->file);
	put_text(writer, function->name);
	for (uint32_t i = 0; i < function->alias_count; i++)
		if (!text_equals(function->aliases[i], function->name))
			put_text(writer, function->aliases[i]);
	end_record(writer);
	return OF_OK;
}

static void put_symbol(struct native_writer *writer, uint32_t id)
{
	put_reference(writer, &writer->symbols, id);
}

/* Writes what an event's own record relies on: its symbols and its thread. */
static enum of_status prepare(struct native_writer *writer, const struct event *event,
			      struct of_error *err)
{
	if (event->kind == EVENT_EDGE)
		TRY(define_symbol(writer, event->caller, err));
	if (event->kind != EVENT_STACK)
		TRY(define_symbol(writer, event->symbol, err));
	for (size_t i = 0; event->kind == EVENT_STACK && i < event->depth; i++)
		TRY(define_symbol(writer, event->frames[i], err));
	if (event->process != writer->process || event->thread != writer->thread) {
		begin_record(writer, "thread");
		put_number(writer, writer->process = event->process);
		put_number(writer, writer->thread = event->thread);
		end_record(writer);
	}
	return OF_OK;
}

static void write_execution(struct native_writer *writer, const struct event *event)
{
	begin_record(writer, native_event_words[event->kind]);
	put_number(writer, event->time);
	if (event->kind == EVENT_STACK) {
		put_number(writer, event->amount);
		for (size_t i = 0; i < event->depth; i++)
			put_symbol(writer, event->frames[i]);
		return;
	}
	if (event->kind == EVENT_EDGE)
		put_symbol(writer, event->caller);
	put_symbol(writer, event->symbol);
	if (event_is_detail(event->kind))
		put_address(writer, event->address);
	if (event->kind == EVENT_BLOCK)
		put_number(writer, event->size);
	if (event->kind == EVENT_COST || event->kind == EVENT_BLOCK)
		put_number(writer, event->amount);
	if (event->kind == EVENT_COST || event->kind == EVENT_EDGE)
		put_number(writer, event->calls);
}

static void write_module_event(struct native_writer *writer, const struct event *event)
{
	begin_record(writer, native_event_words[event->kind]);
	put_reference(writer, &writer->modules, event->module);
	if (event->kind == EVENT_WATCHED) {
		put_flags(writer, event->watched, native_watched_words);
	} else if (event->kind != EVENT_MODULE) {
		put_address(writer, event->address);
		put_number(writer, event->size);
	}
}

static void write_header(const struct native_writer *writer, const char *state)
{
	fprintf(writer->file, "%s %u %s\n", NATIVE_MAGIC, writer->version, state);
}

static void write_end(const struct native_writer *writer)
{
	fprintf(writer->file, "end %" PRIu64 "\n", writer->records);
}

static void require_version(struct native_writer *writer, unsigned version)
{
	if (version <= writer->version)
		return;
	if (writer->version)
		write_end(writer);
	writer->version = version;
	writer->records = 0;
	writer->modules.before_header = writer->modules.latest;
	writer->symbols.before_header = writer->symbols.latest;
	write_header(writer, writer->recording ? NATIVE_RECORDING : NATIVE_COMPLETED);
}

static void write_run(struct native_writer *writer, const struct run_header *run)
{
	require_version(writer, run->content & RUN_HAS_DETAILS ? NATIVE_DETAILS_VERSION : 1);
	begin_record(writer, native_event_words[EVENT_RUN]);
	put_text(writer, run->label);
	writer->content = run->content;
	if (writer->recording)
		writer->content_start = ftello(writer->file);
	put_flags(writer, run->content, native_content_words);
	if (writer->recording)
		writer->content_end = ftello(writer->file);
	put_word(writer, unit_name(run->time_unit));
	put_word(writer, unit_name(run->cost_unit));
	put_number(writer, run->weight ? run->weight : 1);
	writer->process = writer->thread = 0;
	writer->runs++;
}

static enum of_status accept(struct event_sink *sink, const struct event *event,
			     struct of_error *err)
{
	struct native_writer *writer = CONTAINER_OF(sink, struct native_writer, sink);
	if (event->kind == EVENT_RUN) {
		write_run(writer, event->run);
	} else if (event_is_about_module(event->kind)) {
		TRY(define_module(writer, event->module, err));
		write_module_event(writer, event);
	} else if (event->kind == EVENT_PHASE) {
		begin_record(writer, native_event_words[event->kind]);
		put_number(writer, event->amount);
	} else {
		TRY(prepare(writer, event, err));
		write_execution(writer, event);
	}
	end_record(writer);
	return OF_OK;
}

void native_writer_init(struct native_writer *writer, FILE *file, const struct catalog *catalog,
			bool recording)
{
	*writer = (struct native_writer){
		.sink.accept = accept, .file = file, .catalog = catalog, .recording = recording};
}

/* Spaces take the place of the flag, as the records after it cannot move. */
static bool withdraw_completeness(struct native_writer *writer)
{
	FILE *file = writer->file;
	if (fseeko(file, writer->content_start, SEEK_SET) != 0)
		return false;
	put_flags(writer, writer->content & ~RUN_IS_COMPLETE, native_content_words);
	fprintf(file, "%*s", (int)(writer->content_end - ftello(file)), "");
	return true;
}

bool native_writer_finish(struct native_writer *writer)
{
	FILE *file = writer->file;
	require_version(writer, 1);
	write_end(writer);
	if (fflush(file) != 0 || ferror(file))
		return false;
	if (!writer->recording)
		return true;
	if ((writer->has_gap && !withdraw_completeness(writer)) || fseek(file, 0, SEEK_SET) != 0)
		return false;
	write_header(writer, NATIVE_COMPLETED);
	return fflush(file) == 0;
}

void native_writer_deinit(struct native_writer *writer)
{
	free(writer->modules.serials.items);
	free(writer->symbols.serials.items);
}
