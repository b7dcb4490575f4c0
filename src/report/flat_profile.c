#include "report/flat_profile.h"

#include "base/path.h"
#include "report/cost_columns.h"

enum {
	WIDEST_MODULE_COLUMN = 24
};

/* 0 if all rows are of one module, so that the column would say nothing. */
static int module_column_width(const struct flat_profile *profile)
{
	size_t width = strlen("module");
	bool differ = false;
	ARRAY_EACH (row, profile->rows) {
		size_t length = strlen(path_file_name(row->module->path));
		if (length > width && length <= WIDEST_MODULE_COLUMN)
			width = length;
		differ |= row->module != profile->rows.items->module;
	}
	return differ ? (int)width : 0;
}

static void print_module(FILE *file, const struct module *module, int width)
{
	const char *name = path_file_name(module->path);
	print_safely(file, name);
	size_t length = strlen(name);
	fprintf(file, "%*s  ", length < (size_t)width ? width - (int)length : 0, "");
}

static void print_summary(FILE *file, const struct flat_profile *profile)
{
	fprintf(file, "%zu function%s", profile->rows.count, plural(profile->rows.count));
	if (profile->unit != UNIT_NONE)
		fprintf(file, ", %" PRIu64 " %s", profile->total, unit_name(profile->unit));
	if (profile->has_calls)
		fprintf(file, ", %" PRIu64 " call%s", profile->calls, plural(profile->calls));
	fputs("\n\n", file);
}

void report_flat_profile_text(struct report *report, const struct flat_profile *profile,
			      double megahertz)
{
	FILE *file = report->file;
	bool has_costs = profile->unit != UNIT_NONE;
	bool shows_seconds = megahertz > 0 && profile->unit == UNIT_CYCLES;
	const char *heading = has_costs ? unit_name(profile->unit) : "self";
	int self_width = count_column_width(heading, profile->total);
	int calls_width = count_column_width("calls", profile->calls);
	int module_width = module_column_width(profile);
	print_summary(file, profile);
	fprintf(file, "%s%*s  %7s  %7s  %*s    %-*s%sfunction\n",
		shows_seconds ? "     seconds  " : "", self_width, heading, "percent", "running",
		calls_width, "calls", module_width, module_width ? "module" : "",
		module_width ? "  " : "");
	ARRAY_EACH (row, profile->rows) {
		if (shows_seconds)
			fprintf(file, "%12.6f  ", (double)row->self / (megahertz * 1e6));
		print_count_column(file, self_width, row->self, has_costs);
		fprintf(file, "%6.2f%%  %6.2f%%  ", share_of_total(row->self, profile->total),
			share_of_total(row->running, profile->total));
		print_count_column(file, calls_width, row->calls, profile->has_calls);
		fprintf(file, "%c ", kernel_mark(row->module));
		if (module_width)
			print_module(file, row->module, module_width);
		print_safely(file, row->shown_name);
		fputc('\n', file);
	}
}

void report_flat_profile_json(struct report *report, const struct flat_profile *profile)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_put_text(&json, "unit", unit_name(profile->unit));
	json_put_count(&json, "total", profile->total);
	json_put_bool(&json, "has_calls", profile->has_calls);
	json_begin_array(&json, "functions");
	ARRAY_EACH (row, profile->rows) {
		json_begin_object(&json, NULL);
		report_put_function(report, &json, row->function, row->module->path);
		json_put_bool(&json, "kernel", row->module->flags & MODULE_KERNEL);
		json_put_count(&json, "self", row->self);
		json_put_count(&json, "calls", row->calls);
		json_put_number(&json, "percent", share_of_total(row->self, profile->total));
		json_put_number(&json, "running_percent",
				share_of_total(row->running, profile->total));
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}

static long double cycles_of(const struct flat_profile *profile, uint64_t amount, double megahertz)
{
	return profile->unit == UNIT_NANOSECONDS ? (long double)amount * megahertz / 1000 : amount;
}

void report_flat_profile_qtools(struct report *report, const struct flat_profile *profile,
				double megahertz)
{
	FILE *file = report->file;
	long double cycles = cycles_of(profile, profile->total, megahertz);
	fprintf(file, "Total seconds: %.2f, total cycles: %.0Lf, MHz: %.10g\n\n",
		(double)cycles / (megahertz * 1e6), cycles, megahertz);
	fputs("Elapsed secs Elapsed cyc      %      %    Function\n", file);
	ARRAY_EACH (row, profile->rows) {
		if (!row->self)
			break;
		cycles = cycles_of(profile, row->self, megahertz);
		fprintf(file, "%12.2f %11.0Lf %6.2f %6.2f  %c ", (double)cycles / (megahertz * 1e6),
			cycles, share_of_total(row->self, profile->total),
			share_of_total(row->running, profile->total), kernel_mark(row->module));
		print_safely(file, row->shown_name);
		fputc('\n', file);
	}
}
