/*
 * The kernel starts a program with these words at its stack pointer: the number of arguments, their
 * addresses, 0, the addresses of the environment, 0, and pairs that end with one of type AT_NULL.
 */
#include "run/emulated/arguments.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum {
	STACK_ALIGNMENT = 16,
	INSERTED_WORDS = 2,
};

typedef ARRAY(uint64_t) word_array;

static bool read_word(const struct task *task, uint64_t stack, size_t index, uint64_t *word)
{
	return remote_read(task_memory(task), stack + index * sizeof *word, word, sizeof *word);
}

bool arguments_read(const struct task *task, size_t index, char *text, size_t size)
{
	struct registers registers;
	uint64_t count, address;
	return processor_read(task->id, &registers) &&
	       read_word(task, registers.stack_pointer, 0, &count) && index < count &&
	       read_word(task, registers.stack_pointer, 1 + index, &address) &&
	       remote_read_text(task_memory(task), address, text, size);
}

static enum of_status fail_to_insert(const struct task *task, struct of_error *err)
{
	return FAIL_SYSTEM(err, "process %d: cannot give qemu the plugin", task->process);
}

/* Reads @stride words at a time, up to and including a group that starts with 0. */
static enum of_status read_list(const struct task *task, uint64_t stack, size_t stride,
				word_array *words, struct of_error *err)
{
	do {
		size_t first = words->count;
		TRY(ARRAY_EXTEND(*words, first + stride, err));
		for (size_t i = first; i < words->count; i++)
			if (!read_word(task, stack, i, &words->items[i]))
				return fail_to_insert(task, err);
	} while (words->items[words->count - stride] != AT_NULL);
	return OF_OK;
}

enum of_status arguments_insert(const struct task *task, const char *option, const char *value,
				struct of_error *err)
{
	struct registers registers;
	if (!processor_read(task->id, &registers))
		return OF_OK;
	uint64_t stack = registers.stack_pointer;
	AUTO_FREE word_array words = {0};
	TRY(read_list(task, stack, 1, &words, err));
	TRY(read_list(task, stack, 1, &words, err));
	TRY(read_list(task, stack, 2, &words, err));

	/* The texts take the place of the last words, and all the words move down. */
	uint64_t option_size = strlen(option) + 1, value_size = strlen(value) + 1;
	uint64_t texts = stack + words.count * sizeof *words.items - option_size - value_size;
	size_t moved = words.count - 2;
	TRY(ARRAY_EXTEND(words, words.count + INSERTED_WORDS, err));
	memmove(words.items + 2 + INSERTED_WORDS, words.items + 2, moved * sizeof *words.items);
	words.items[0] += INSERTED_WORDS;
	words.items[2] = texts;
	words.items[3] = texts + option_size;
	size_t size = words.count * sizeof *words.items;
	stack = (texts - size) & -(uint64_t)STACK_ALIGNMENT;
	if (!remote_write(task_memory(task), stack, words.items, size) ||
	    !remote_write(task_memory(task), texts, option, option_size) ||
	    !remote_write(task_memory(task), texts + option_size, value, value_size) ||
	    !processor_set_stack_pointer(task->id, stack))
		return fail_to_insert(task, err);
	return OF_OK;
}
