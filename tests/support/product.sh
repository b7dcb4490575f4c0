# shellcheck shell=sh
# A small product for the suites of whole builds: a program, a versioned library that it uses, a
# library that only initialises itself, and two plugins of one name.

# write_functions PREFIX COUNT STEP: COUNT functions of a kilobyte, and PREFIX_run, which calls
# every STEPth of them, the last first.
write_functions() {
	for index in $(seq "$2"); do
		printf 'void %s%d(void) { __asm__ volatile(".rept 1024/4\\nnop\\nnop\\nnop\\nnop\\n.endr"); }\n' \
			"$1" "$index"
	done
	echo "void $1_run(void) {"
	seq -f "$1%g();" "$2" "-$3" 1
	echo '}'
}

write_product() {
	write_functions core 40 4 >core.c
	write_functions auth 12 4 >auth.c
	write_functions store 12 6 >store.c
	echo '__attribute__((constructor, section(".text.startup"))) static void idle(void) {}' >idle.c
	write_functions app 20 5 >app.c
	echo 'void core_run(void), auth_run(void), store_run(void);
int main(int count, char **words) { app_run(); core_run(); if (count < 2) auth_run(), store_run(); }' >>app.c
	gcc -fPIC -ffunction-sections -c core.c auth.c store.c idle.c app.c
}

# link_product DIRECTORY [LAUNCHER...]: links the objects in $SUITE, or else those that are here.
link_product() {
	tree=$1
	shift
	objects=$SUITE
	[ ! -f app.o ] || objects=.
	mkdir -p "$tree/bin" "$tree/lib/auth" "$tree/lib/store"
	"$@" gcc -shared -Wl,-soname,libcore.so.1 -o "$tree/lib/libcore.so.1.2.3" "$objects/core.o"
	ln -sf libcore.so.1.2.3 "$tree/lib/libcore.so.1"
	"$@" gcc -shared -Wl,-soname,libidle.so -o "$tree/lib/libidle.so" "$objects/idle.o"
	for plugin in auth store; do
		"$@" gcc -shared -Wl,-soname,"\$ORIGIN/../lib/$plugin/plugin.so" \
			-o "$tree/lib/$plugin/plugin.so" "$objects/$plugin.o"
	done
	"$@" gcc -o "$tree/bin/app" "$objects/app.o" -Wl,--no-as-needed,-rpath,"\$ORIGIN/../lib" \
		"$tree/lib/libcore.so.1" "$tree/lib/libidle.so" "$tree"/lib/*/plugin.so
}

# orders_in DIRECTORY: its files, on one line.
orders_in() {
	(cd "$1" && find . ! -type d | sed 's|^\./||' | sort | paste -s -d ' ')
}

# expect_shapes_ordered PATH: `check` and nm agree that examples/whole-build follows its orders.
expect_shapes_ordered() {
	expect_status 0 orderfile check --order-dir orders "$1"
	expect_run "$(find "$1" -type f -name 'libgeometry.so*' | sort | head -n 1)" rectangle_area rectangle_perimeter
	expect_run "$(find "$1" -type f -name 'libsummary.so*' | sort | head -n 1)" print_rectangle print_figure
}

# expect_links_again PATH COMMAND...: the command brings PATH up to date after an order has changed,
# has been removed, and has come back with an old time.
expect_links_again() {
	built=$1
	shift
	cp orders/libgeometry.so.order checked-in
	printf '%s\n' square_area rectangle_area >orders/libgeometry.so.order
	expect_status 1 orderfile check --order-dir orders "$built"
	"$@"
	expect_status 0 orderfile check --order-dir orders "$built"
	rm orders/libgeometry.so.order
	"$@"
	expect_run "$(find "$built" -type f -name 'libgeometry.so*' | sort | head -n 1)" \
		rectangle_perimeter square_area rectangle_area
	touch -d 2001-01-01 checked-in
	mv checked-in orders/libgeometry.so.order
	"$@"
	expect_shapes_ordered "$built"
}
