/*
 * write_trace DIRECTORY VERSION [raw]: writes the emulator trace that standard input describes.
 *
 *   define NAME NUMBER             a number may then be NAME or NAME+NUMBER
 *   run ADDRESS CYCLES WORD...     a block runs; an odd address is Thumb, and has halfwords
 *   fault COUNT                    that block was cut short after so many instructions
 *   repeat COUNT ... end           the runs in between, written once with a count
 *   unroll COUNT ... end           the same, written out in full
 *   method KIND ADDRESS THREAD
 *   fork TGID PID, clone TGID PID, switch PID, exec PATH, exit STATUS, name PID NAME,
 *   mmap START END OFFSET PATH, munmap START END
 */
#include <search.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CAPACITY (1 << 18)
#define BLANKS " \t\n"

struct file {
	FILE *stream;
	uint64_t time;
};

struct run {
	uint64_t block, cycles;
};

static struct file statics, blocks, threads, exceptions, methods;
static uint64_t now = 1, block_count, event_count, last_block, last_start;
static struct run body[CAPACITY];
static size_t body_length;
static uint64_t rounds;
static bool unrolls;

static void fail(const char *what)
{
	fprintf(stderr, "write_trace: %s\n", what);
	exit(1);
}

static void put_little_endian(uint64_t value, int size)
{
	for (int i = 0; i < size; i++)
		putc((int)(value >> 8 * i & 0xff), statics.stream);
}

static void put_sized(struct file *file, uint64_t value, int size)
{
	int head = size == 9 ? 0xfc : 0xff00 >> (size - 1) & 0xff;
	if (size < 9)
		head |= (int)(value >> 8 * (size - 1) & 0xffu >> size);
	putc_unlocked(head, file->stream);
	for (int i = size - 2; i >= 0; i--)
		putc_unlocked((int)(value >> 8 * i & 0xff), file->stream);
}

static void put_unsigned(struct file *file, uint64_t value)
{
	int size = 1;
	while (size < 7 && value >> 7 * size)
		size++;
	put_sized(file, value, size == 7 ? 9 : size);
}

/* As the emulator does, this leaves the sign of a five-byte value unextended. */
static void put_signed(struct file *file, uint32_t bits)
{
	int64_t value = (int32_t)bits;
	int size = 1;
	while (size < 5 && (value < -(1 << (7 * size - 1)) || value >= 1 << (7 * size - 1)))
		size++;
	put_sized(file, bits, size);
}

static void put_time(struct file *file, uint64_t time)
{
	put_unsigned(file, time - file->time);
	file->time = time;
}

static void remember(const char *name, uint64_t value)
{
	uint64_t *kept = malloc(sizeof *kept);
	char *key = strdup(name);
	if (!kept || !key)
		fail("out of memory");
	*kept = value;
	if (!hsearch((ENTRY){key, kept}, ENTER))
		fail("too many names");
}

static char *take_word(void)
{
	char *word = strtok(NULL, BLANKS);
	if (!word)
		fail("a line is too short");
	return word;
}

static uint64_t number_of(char *word)
{
	char *rest = word + strcspn(word, "+");
	uint64_t offset = *rest ? strtoull(rest + 1, NULL, 0) : 0;
	*rest = '\0';
	ENTRY *known = hsearch((ENTRY){.key = word}, FIND);
	if (known)
		return *(uint64_t *)known->data + offset;
	uint64_t value = strtoull(word, &rest, 0);
	if (*rest)
		fail(word);
	return value + offset;
}

static uint64_t take_number(void)
{
	return number_of(take_word());
}

/* The same code at the same address is one block, whichever process runs it. */
static uint64_t take_block(uint64_t address)
{
	uint32_t words[512];
	char key[16 + 9 * 512];
	size_t count = 0, length = sprintf(key, "@%x", (unsigned)address);
	for (char *word; count < 512 && (word = strtok(NULL, BLANKS)); count++) {
		uint32_t code = number_of(word);
		words[count] =
			address & 1 ? 0xf7f000f0 | (code & 0xfff0) << 4 | (code & 0xf) : code;
		length += sprintf(key + length, " %x", code);
	}
	ENTRY *known = hsearch((ENTRY){.key = key}, FIND);
	if (known)
		return *(uint64_t *)known->data;
	remember(key, block_count);
	put_little_endian(block_count, 8);
	put_little_endian(address, 4);
	put_little_endian(count, 4);
	for (size_t i = 0; i < count; i++)
		put_little_endian(words[i], 4);
	return block_count++;
}

static void put_runs(struct run run, uint64_t count, uint64_t period)
{
	put_signed(&blocks, run.block - last_block);
	put_time(&blocks, now);
	put_unsigned(&blocks, count - 1);
	if (count > 1)
		put_unsigned(&blocks, period);
	last_block = run.block;
	last_start = now;
	now += run.cycles;
	event_count += count;
}

static void do_run(void)
{
	uint64_t address = take_number();
	struct run run = {.cycles = take_number()};
	run.block = take_block(address);
	if (!rounds)
		put_runs(run, 1, 0);
	else if (body_length < CAPACITY)
		body[body_length++] = run;
	else
		fail("the loop is too long");
}

static void end_loop(void)
{
	uint64_t period = 0, start = now;
	for (size_t i = 0; i < body_length; i++)
		period += body[i].cycles;
	for (uint64_t round = 0; round < (unrolls ? rounds : 1); round++)
		for (size_t i = 0; i < body_length; i++)
			put_runs(body[i], unrolls ? 1 : rounds, period);
	now = start + rounds * period;
	rounds = body_length = 0;
}

static void do_fault(void)
{
	static uint64_t last_event;
	put_time(&exceptions, now - 1);
	uint64_t fields[] = {1, event_count - last_event, 0, last_block, last_start, take_number()};
	for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
		put_unsigned(&exceptions, fields[i]);
	last_event = event_count;
}

/* No two records may have the same time, so each takes a cycle. */
static void do_method(void)
{
	static uint32_t last_address, last_thread;
	uint32_t kind = take_number(), address = take_number(), thread = take_number();
	put_time(&methods, now++);
	put_signed(&methods, address - last_address);
	put_signed(&methods, thread - last_thread);
	put_unsigned(&methods, kind);
	last_address = address;
	last_thread = thread;
}

static void do_thread_record(const char *command)
{
	static const struct {
		const char *command, *fields;
	} types[] = {
		[1] = {"fork", "nn"},	 [2] = {"clone", "nn"},	 [3] = {"switch", "n"},
		[4] = {"exec", "1t"},	 [5] = {"mmap", "nnnt"}, [6] = {"exit", "n"},
		[10] = {"munmap", "nn"}, [12] = {"name", "nt"},
	};
	size_t type = 0;
	while (!types[type].command || strcmp(types[type].command, command) != 0)
		if (++type == sizeof types / sizeof *types)
			fail(command);
	put_time(&threads, now);
	put_unsigned(&threads, type);
	for (const char *field = types[type].fields; *field; field++) {
		const char *text = *field == 't' ? take_word() : "";
		put_unsigned(&threads, *field == 'n' ? take_number() : *text ? strlen(text) : 1);
		fputs(text, threads.stream);
	}
}

static void do_line(char *line)
{
	const char *command = strtok(line, BLANKS);
	if (!command)
		return;
	if (strcmp(command, "run") == 0) {
		do_run();
	} else if (strcmp(command, "define") == 0) {
		const char *name = take_word();
		remember(name, take_number());
	} else if (strcmp(command, "repeat") == 0 || strcmp(command, "unroll") == 0) {
		unrolls = *command == 'u';
		rounds = take_number();
	} else if (strcmp(command, "end") == 0) {
		end_loop();
	} else if (strcmp(command, "fault") == 0) {
		do_fault();
	} else if (strcmp(command, "method") == 0) {
		do_method();
	} else {
		do_thread_record(command);
	}
}

static void create(struct file *file, const char *name)
{
	file->stream = fopen(name, "w");
	if (!file->stream)
		fail(name);
}

static void finish(struct file *file, int zeros)
{
	while (zeros--)
		putc(0, file->stream);
	if (fclose(file->stream) != 0)
		fail("cannot write");
}

int main(int argc, char **argv)
{
	if (argc < 3 || mkdir(argv[1], 0777) != 0 || chdir(argv[1]) != 0 || !hcreate(CAPACITY))
		fail("usage: write_trace NEW-DIRECTORY VERSION [raw]");
	create(&statics, "qtrace.static");
	create(&blocks, "qtrace.bb");
	create(&threads, "qtrace.pid");
	create(&exceptions, "qtrace.exc");
	create(&methods, "qtrace.method");
	char header_and_block_0[88 + 16] = {[16] = (char)strtol(argv[2], NULL, 10)};
	fwrite(header_and_block_0, sizeof header_and_block_0, 1, statics.stream);
	block_count = 1;

	for (char line[8192]; fgets(line, sizeof line, stdin);)
		do_line(line);
	put_runs((struct run){0, 1}, 1, 0);
	if (argc == 3) {
		rewind(statics.stream);
		fputs("qemu_trace_file", statics.stream);
		fseek(statics.stream, 48, SEEK_SET);
		put_little_endian(block_count, 8);
	}
	finish(&statics, 0);
	finish(&blocks, 3);
	finish(&threads, 2);
	finish(&exceptions, 7);
	finish(&methods, 2);
	return 0;
}
