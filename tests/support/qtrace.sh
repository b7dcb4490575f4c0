# shellcheck shell=sh
# Builds emulator traces and the ARM files that they ran. tests/programs/qtrace/write_trace.c
# describes the scripts.

# build_trace_writer DIRECTORY: qtrace_write finds it in $SUITE, or else in the current directory.
build_trace_writer() {
	cc -O1 -o "$1/write_trace" "$ROOT/tests/programs/qtrace/write_trace.c"
}

# arm_file FILE 'LINKER FLAGS' FUNCTION...: an ELF file in which each function has 256 bytes.
arm_file() {
	arm_path=$1 arm_flags=$2
	shift 2
	mkdir -p "$(dirname "$arm_path")"
	for arm_name; do
		printf '.type %s, %%function\n%s: .space 256\n.size %s, 256\n' \
			"$arm_name" "$arm_name" "$arm_name"
	done | clang --target=armv5te-linux-gnueabi -c -x assembler -o "$arm_path.o" -
	# shellcheck disable=SC2086 # the flags are several words
	ld.lld -e 0 $arm_flags -o "$arm_path" "$arm_path.o"
	rm "$arm_path.o"
}

# arm_symbols FILE [BIAS]: script lines that define the file's functions.
arm_symbols() {
	nm "$1" | awk -v bias="${2:-0}" \
		'$2 ~ /^[tT]$/ { print "define", $3, "0x" $1 "+" bias }'
}

# qtrace_write DIRECTORY VERSION [raw]: reads a script, in which these instructions have names.
qtrace_write() {
	{
		printf 'define %s\n' 'nop 0xe1a00000' 'bl 0xeb000000' 'b 0xea000000' \
			'ret 0xe12fff1e' 'svc 0xef000000' 'eret 0xe1b0f00e' 'vectors 0xffff0000'
		cat
	} | "${SUITE:-.}/write_trace" "$@"
}

# qtrace_system: a small system in the current directory, which must be $SUITE. Code starts 0x1000
# bytes into each library.
qtrace_system() {
	arm_file vmlinux -Ttext=0xc0008000 handle_call handle_interrupt schedule
	arm_file root/bin/app -Ttext=0x8000 main parse step finish
	arm_file root/bin/other -Ttext=0x8000 other_main
	arm_file root/lib/libz.so '-shared -z max-page-size=4096 -z separate-code' inflate deflate
	arm_file root/lib/libdvm.so '-shared -z max-page-size=4096 -z separate-code' interpret \
		dvm_helper
	{
		arm_symbols vmlinux
		arm_symbols root/bin/app
		arm_symbols root/lib/libz.so 0x40000000
		arm_symbols root/lib/libdvm.so 0x42000000
	} >system.script
}

# app_trace VERSION [raw]: writes ./trace, in which thread 1 of that system has started /bin/app.
app_trace() {
	printf '%s\n' 'fork 1 1' 'switch 1' 'exec /bin/app' 'mmap 0x8000 0x9000 0 /bin/app' >start.script
	cat "$SUITE/system.script" start.script - | qtrace_write trace "$@"
}

# on_trace COMMAND OPTION...: runs it on ./trace, into the files stdout and stderr.
on_trace() {
	expect_status 0 orderfile "$@" -r "$SUITE/root" trace "$SUITE/vmlinux"
}
