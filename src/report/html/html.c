#include "report/html/html.h"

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
	json_put_text(json, "subject", what->subject);
	json_put_bool(json, "is_product", what->is_product);
	json_put_text(json, "build_id",
		      what->is_product ? NULL : html_view(what->modules.items)->binary->build_id);
	json_put_text(json, "baseline", what->changes ? what->changes->baseline->path : NULL);
	data_block_put_texts(&block, "left_out", &what->left_out);
	data_block_put_texts(&block, "notes", what->notes);
	json_end_object(json);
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
	TRY(html_write_diffs(report, what, err));
	if (what->checks)
		TRY(html_write_checks(report, what->checks, err));
	if (what->measurement)
		TRY(html_write_measurement(report, what, err));
	if (what->profile)
		TRY(write_profile(report, what->profile, err));
	fputs("<div id=\"end\" hidden></div>\n</body>\n</html>\n", report->file);
	return OF_OK;
}
