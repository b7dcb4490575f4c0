#include "run/link/words.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/path.h"
#include "run/link/files.h"
#include "run/link/response_file.h"

struct word_reader {
	struct arena *arena;
	word_array *words;
	word_array *pending; /* the next word is last */
	unsigned files_read;
	bool after_xlinker;
};

static struct word held_word(const struct word_reader *reader, const char *gap)
{
	uint32_t holder = reader->words->count - 1;
	return (struct word){.holder = holder,
			     .is_for_linker = reader->words->items[holder].is_for_linker,
			     .gap = gap};
}

static enum of_status split_response_file(struct word_reader *reader, const char *path,
					  word_array *held, struct of_error *err)
{
	if (++reader->files_read > RESPONSE_FILE_LIMIT)
		return FAIL(
			err, OF_E_LIMIT,
			"%s: more than the limit of %d response files; check that none includes "
			"itself",
			path, RESPONSE_FILE_LIMIT);
	AUTO_FREE text_buffer content = {0};
	TRY(file_read_text(path, &content, err));
	const char *at;
	char *space;
	TRY(arena_copy(reader->arena, content.items, content.count, &at, err));
	TRY(ARENA_ALLOCATE(reader->arena, space, content.count + 1, err));
	for (const char *start; *(start = response_file_skip_blanks(at));) {
		struct word word = held_word(reader, at);
		word.text = space;
		word.start = start;
		word.end = at = response_file_unquote(start, space);
		space += strlen(space) + 1;
		TRY(ARRAY_PUSH(*held, word, err));
	}
	return OF_OK;
}

static enum of_status split_list(struct word_reader *reader, const char *list, word_array *held,
				 struct of_error *err)
{
	bool has_commas = text_after(list, "-Wl,");
	for (const char *gap = list, *at = strchr(list, has_commas ? ',' : '='); *at; gap = at) {
		struct word word = held_word(reader, gap);
		word.start = at + 1;
		word.end = at = strchrnul(word.start, has_commas ? ',' : '\0');
		TRY(arena_copy(reader->arena, word.start, at - word.start, &word.text, err));
		TRY(ARRAY_PUSH(*held, word, err));
	}
	return OF_OK;
}

/* A pipe can be read only once, so `@<(...)` becomes the name of a copy that children inherit. */
static enum of_status keep_pipe(struct word_reader *reader, struct word *word, struct of_error *err)
{
	struct stat file;
	if (word->text[0] != '@' || stat(word->text + 1, &file) != 0 || !S_ISFIFO(file.st_mode))
		return OF_OK;
	AUTO_FREE text_buffer content = {0};
	TRY(file_read_text(word->text + 1, &content, err));
	int copy = memfd_create("arguments", 0);
	if (copy < 0 || write(copy, content.items, content.count) != (ssize_t)content.count)
		return FAIL_SYSTEM(err, "%s: cannot keep a copy", word->text + 1);
	return arena_format(reader->arena, &word->text, err, "@/proc/self/fd/%d", copy);
}

static enum word_form form_of(const struct word *word, bool after_xlinker)
{
	const char *text = word->text;
	if (text[0] == '@' && path_is_regular_file(text + 1) && access(text + 1, R_OK) == 0)
		return WORD_RESPONSE_FILE;
	if (word->is_for_linker || after_xlinker)
		return WORD_PLAIN;
	if (text_equals(text, "-Xlinker") || text_equals(text, "--for-linker"))
		return WORD_XLINKER;
	return text_after(text, "-Wl,") || text_after(text, "--for-linker=") ? WORD_LIST
									     : WORD_PLAIN;
}

static enum of_status take_word(struct word_reader *reader, struct word word, struct of_error *err)
{
	word.form = form_of(&word, reader->after_xlinker);
	/* A compiler reads its response files before it looks at any option. */
	if (word.form != WORD_RESPONSE_FILE) {
		word.is_for_linker |= reader->after_xlinker || word.form == WORD_LIST;
		reader->after_xlinker = word.form == WORD_XLINKER;
	}
	TRY(ARRAY_PUSH(*reader->words, word, err));
	AUTO_FREE word_array held = {0};
	if (word.form == WORD_RESPONSE_FILE)
		TRY(split_response_file(reader, word.text + 1, &held, err));
	else if (word.form == WORD_LIST)
		TRY(split_list(reader, word.text, &held, err));
	for (size_t i = held.count; i-- > 0;)
		TRY(ARRAY_PUSH(*reader->pending, held.items[i], err));
	return OF_OK;
}

enum of_status words_read(const char *const *arguments, size_t program, bool runs_linker,
			  struct arena *arena, word_array *words, struct of_error *err)
{
	AUTO_FREE word_array pending = {0};
	struct word_reader reader = {.arena = arena, .words = words, .pending = &pending};
	for (size_t i = 0; arguments[i]; i++) {
		struct word word = {arguments[i], .is_for_linker = runs_linker, .holder = NO_INDEX};
		if (i <= program) {
			TRY(ARRAY_PUSH(*words, word, err));
			continue;
		}
		TRY(keep_pipe(&reader, &word, err));
		TRY(take_word(&reader, word, err));
		while (pending.count)
			TRY(take_word(&reader, pending.items[--pending.count], err));
	}
	return OF_OK;
}

/* The text of the word at @holder, or of its file, with the changed words put in. */
static enum of_status join_held(const word_array *words, uint32_t holder, const char *const *texts,
				text_buffer *joined, struct of_error *err)
{
	for (size_t i = holder + 1;
	     i < words->count && words->items[i].holder - holder < i - holder; i++) {
		const struct word *word = &words->items[i];
		if (word->holder != holder)
			continue;
		TRY(text_append(joined, word->gap, (texts[i] ? word->start : word->end) - word->gap,
				err));
		if (texts[i] && words->items[holder].form == WORD_RESPONSE_FILE)
			TRY(response_file_quote(joined, texts[i], err));
		else if (texts[i])
			TRY(text_append_string(joined, texts[i], err));
	}
	return OF_OK;
}

static enum of_status rewrite_holder(const word_array *words, uint32_t holder,
				     const char *directory, struct arena *arena, const char **texts,
				     struct of_error *err)
{
	AUTO_FREE text_buffer joined = {0};
	TRY(join_held(words, holder, texts, &joined, err));
	if (words->items[holder].form == WORD_LIST)
		return arena_string(arena, joined.items, &texts[holder], err);
	TRY(text_append_string(&joined, "\n", err));
	TRY(arena_format(arena, &texts[holder], err, "@%s/arguments-%u", directory, holder));
	return file_write_text(texts[holder] + 1, joined.items, err);
}

enum of_status words_edit(const word_array *words, const word_edit_array *edits,
			  const char *directory, struct arena *arena, const char **texts,
			  struct of_error *err)
{
	ARRAY_EACH (edit, *edits)
		texts[edit->word] = edit->text;
	AUTO_FREE bool *holds_change = NULL;
	TRY(ALLOCATE(holds_change, words->count, err));
	for (uint32_t i = words->count; i-- > 0;) {
		if (holds_change[i])
			TRY(rewrite_holder(words, i, directory, arena, texts, err));
		if (texts[i] && words->items[i].holder != NO_INDEX)
			holds_change[words->items[i].holder] = true;
	}
	return OF_OK;
}
