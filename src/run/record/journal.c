#include "run/record/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/descriptor.h"

static enum of_status fail_to_write(const struct journal *journal, struct of_error *err)
{
	return FAIL(err, OF_E_SYSTEM,
		    "%s: cannot write: %s; make room, or give -o another place, and record again",
		    journal->direct ? journal->direct->name : journal->partial, strerror(errno));
}

static enum of_status flush(const struct journal *journal, struct of_error *err)
{
	return fflush(journal->file) != 0 || ferror(journal->file) ? fail_to_write(journal, err)
								   : OF_OK;
}

static enum of_status open_regular(struct journal *journal, const char *path,
				   const struct stat *existing, struct of_error *err)
{
	struct stat link;
	bool is_link = existing && lstat(path, &link) == 0 && S_ISLNK(link.st_mode);
	journal->target = is_link ? realpath(path, NULL) : strdup(path);
	char *name;
	if (!journal->target || asprintf(&name, "%s.partial", journal->target) < 0)
		return FAIL_NO_MEMORY(err);
	AUTO_FREE char *partial = name;
	int descriptor = descriptor_above_standard(
		open(partial, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
	if (descriptor < 0)
		return FAIL(err, OF_E_SYSTEM, "%s: cannot write: %s; give -o another place",
			    partial, strerror(errno));
	journal->file = fdopen(descriptor, "w");
	if (!journal->file) {
		close(descriptor);
		return FAIL_NO_MEMORY(err);
	}
	if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
		return FAIL(err, OF_E_USAGE,
			    "%s: another recording is writing it; give -o another name", partial);
	journal->partial = TAKE(partial);
	if (existing)
		fchmod(descriptor, existing->st_mode & 0777);
	return ftruncate(descriptor, 0) == 0 ? OF_OK : fail_to_write(journal, err);
}

static enum of_status open_file(struct journal *journal, const char *path, struct of_error *err)
{
	struct stat existing;
	bool exists = stat(path, &existing) == 0;
	if (!text_equals(path, "-") && !text_equals(path, "/dev/stdout") &&
	    (!exists || S_ISREG(existing.st_mode)))
		return open_regular(journal, path, exists ? &existing : NULL, err);
	TRY(output_open(path, &journal->direct, err));
	journal->file = journal->direct->file;
	return OF_OK;
}

static enum of_status accept_event(struct event_sink *sink, const struct event *event,
				   struct of_error *err)
{
	return journal_add(CONTAINER_OF(sink, struct journal, sink), event, err);
}

enum of_status journal_open(struct journal *journal, const char *path, const char *const *command,
			    const struct site_options *options, struct of_error *err)
{
	AUTO_FREE text_buffer label = {0};
	for (const char *const *word = command; *word; word++) {
		if (word != command)
			TRY(text_append_string(&label, " ", err));
		TRY(text_append_string(&label, *word, err));
	}
	journal->options = options;
	TRY(ALLOCATE(journal->skip_matched, options->skip.count, err));
	TRY(open_file(journal, path, err));
	journal->sink.accept = accept_event;
	native_writer_init(&journal->writer, journal->file, &journal->catalog, !journal->direct);
	struct run_header run = {.label = label.items,
				 .content = site_options_content(options),
				 .time_unit = UNIT_NANOSECONDS,
				 .weight = 1};
	return journal_add(journal, &(struct event){.kind = EVENT_RUN, .run = &run}, err);
}

enum of_status journal_add_module(struct journal *journal, const char *path,
				  const struct site_list *sites, bool is_library, uint32_t *module,
				  struct of_error *err)
{
	TRY(catalog_add_module(&journal->catalog, path, sites->binary->build_id,
			       is_library ? MODULE_LIBRARY : 0, module, err));
	for (size_t i = 0; i < journal->options->skip.count; i++)
		journal->skip_matched[i] |= sites->skip_matched[i];
	TRY(journal_add(journal, &(struct event){.kind = EVENT_MODULE, .module = *module}, err));
	TRY(site_list_announce(sites, *module, &journal->writer.sink, err));
	return flush(journal, err);
}

enum of_status journal_add_visit(struct journal *journal, const struct site_list *sites,
				 const struct site_visit *visit, struct of_error *err)
{
	return site_list_report(sites, visit, &journal->catalog, &journal->sink, err);
}

enum of_status journal_add(struct journal *journal, const struct event *event, struct of_error *err)
{
	TRY(sink_accept(&journal->writer.sink, event, err));
	TRY(flush(journal, err));
	journal->first_calls += event->kind == EVENT_FIRST_CALL;
	return OF_OK;
}

static void close_file(struct journal *journal)
{
	if (journal->direct)
		output_free(TAKE(journal->direct));
	else if (journal->file)
		fclose(journal->file);
	journal->file = NULL;
}

enum of_status journal_finish(struct journal *journal, struct of_error *err)
{
	for (size_t i = 0; i < journal->options->skip.count; i++)
		if (!journal->skip_matched[i])
			warnings_add(journal->options->warnings,
				     "--skip %s matched no function of the recorded modules",
				     journal->options->skip.items[i]);
	/* A network file system reports a full disk only when a descriptor is closed. */
	if (!native_writer_finish(&journal->writer) || close(dup(fileno(journal->file))) != 0)
		return fail_to_write(journal, err);
	if (journal->partial && rename(journal->partial, journal->target) != 0)
		return FAIL_SYSTEM(err, "%s: cannot rename it to %s", journal->partial,
				   journal->target);
	free(TAKE(journal->partial));
	close_file(journal);
	return OF_OK;
}

void journal_deinit(struct journal *journal)
{
	if (journal->partial && !journal->first_calls)
		unlink(journal->partial);
	close_file(journal);
	free(journal->partial);
	free(journal->target);
	free(journal->skip_matched);
	native_writer_deinit(&journal->writer);
	catalog_deinit(&journal->catalog);
}
