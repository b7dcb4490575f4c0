#include "report/html/html.h"

#include "report/check.h"
#include "report/flat_profile.h"
#include "report/html/data_block.h"
#include "report/html/sections.h"

/* page/page.html with its style and scripts, up to where the data goes. See tools/make/report.mk.
 */
static const unsigned char page_start[] = {
#include "report_page.inc"
};

static enum of_status write_about(const struct report *page, const struct html_report *what,
				  struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "about", err));
	struct json_writer *json = &block.json;
	json_begin_object(json, NULL);
	json_put_text(json, "version", ORDERFILE_VERSION);
	json_put_text(json, "binary", html_binary(what)->path);
	json_put_text(json, "build_id", html_binary(what)->build_id);
	json_put_text(json, "order", what->order_path);
	json_put_text(json, "baseline", what->changes ? what->changes->baseline->path : NULL);
	struct of_error verdict;
	if (what->check && check_status_of(what->check, &verdict) != OF_OK)
		json_put_text(json, "check_failure", verdict.message);
	json_begin_array(json, "notes");
	ARRAY_EACH (note, *what->notes)
		json_put_text(json, NULL, *note);
	json_end_array(json);
	json_end_object(json);
	return data_block_commit(&block, err);
}

static enum of_status write_check(const struct report *page, const struct check_result *check,
				  struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "check", err));
	report_check_json(&block.report, check);
	return data_block_commit(&block, err);
}

static enum of_status write_profile(const struct report *page, const struct flat_profile *profile,
				    struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "profile", err));
	report_flat_profile_json(&block.report, profile);
	return data_block_commit(&block, err);
}

enum of_status report_html(struct report *report, const struct html_report *what,
			   struct of_error *err)
{
	fwrite(page_start, 1, sizeof page_start, report->file);
	TRY(write_about(report, what, err));
	TRY(html_write_layout(report, what, err));
	TRY(html_write_coverage(report, what, err));
	if (what->check)
		TRY(write_check(report, what->check, err));
	if (what->diff)
		TRY(html_write_diff(report, what->diff, err));
	if (what->profile)
		TRY(write_profile(report, what->profile, err));
	fputs("<div id=\"end\" hidden></div>\n</body>\n</html>\n", report->file);
	return OF_OK;
}
