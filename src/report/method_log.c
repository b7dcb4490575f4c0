#include "report/method_log.h"

#include <inttypes.h>

#include "trace/qtrace/method_log.h"

struct method_printer {
	struct method_log_sink sink;
	FILE *file;
	const struct catalog *catalog;
};

static void end_with_method(const struct method_printer *printer, uint32_t symbol)
{
	if (symbol != NO_INDEX)
		print_safely(printer->file, printer->catalog->symbols.items[symbol].function.name);
	fputc('\n', printer->file);
}

static void print_method_record(struct method_log_sink *sink, const struct method_log_entry *entry)
{
	const struct method_printer *printer = CONTAINER_OF(sink, struct method_printer, sink);
	const struct method_record *record = &entry->record;
	uint32_t method = current_method(entry->thread);
	fprintf(printer->file, "%" PRIu64 " p %" PRIu32 " 0x%" PRIx32 " %" PRIu32 "%s",
		record->time, record->thread, record->address, record->kind,
		method == NO_INDEX ? "" : " ");
	end_with_method(printer, method);
	for (size_t i = 0; i < entry->thread->methods.count; i++) {
		const struct method_frame *frame = &entry->thread->methods.items[i];
		const char *mark = entry->version == 1 ? "" : frame->is_native ? "n" : " ";
		fprintf(printer->file, " %s %zu: %" PRIu64 " 0x%" PRIx32 " ", mark, i, frame->time,
			frame->address);
		end_with_method(printer, frame->symbol);
	}
}

enum of_status report_method_log_qtools(struct report *report, const struct trace_request *request,
					struct of_error *err)
{
	SCOPED(catalog) struct catalog catalog = {0};
	struct method_printer printer = {{print_method_record}, report->file, &catalog};
	return method_log_read(request, &catalog, &printer.sink, err);
}
