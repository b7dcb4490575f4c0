# shellcheck shell=sh
# What the suites share that hold `link` and `check` to one verdict.

# shuffled SEED: the lines of standard input, in an order that only the seed decides.
shuffled() {
	awk -v x="$1" '{ x = (x * 75 + 74) % 65537; print x, $0 }' | sort -n | cut -d ' ' -f 2-
}

# define [QUALIFIER]: C for a function of each name on standard input, with an idle one after it.
define() {
	awk -v qualifier="${1:-}" '{
		printf "%s int g%d(int n) __asm__(\"%s\");\n", qualifier, NR, $0
		printf "__attribute__((used)) %s int g%d(int n) { return n * %d; }\n", qualifier, NR, NR + 2
		printf "__attribute__((used)) static int idle%d(int n) { return n - %d; }\n", NR, NR
	}'
}

# Makes main.c, own.c with 60 functions, their objects, and own.order.
prepare_own_code() {
	echo 'int main(void) { return 0; }' >main.c
	seq -f own%g 60 | define extern >own.c
	gcc -O1 -ffunction-sections -c main.c own.c
	seq -f own%g 60 | shuffled 1 | sed '1i main' >own.order
}

# expect_both_to_pass LINK-COMMAND...: with the file `order`, and the output `app`.
expect_both_to_pass() {
	expect_status 0 orderfile link --order order -- "$@" -o app
	expect_status 0 orderfile check order app
}

# expect_statics_not_to_pass_as_stubs COMPILER
expect_statics_not_to_pass_as_stubs() {
	for format in __ARM_Thunk_%g __LongThunk_%g __LA25Thunk_%g __x%g_veneer; do
		seq -f "$format" 10
	done >names
	define static <names >stubs.c
	shuffled 2 <names | cat "$SUITE/own.order" - >order
	"$1" -O1 -ffunction-sections -c "$SUITE/main.c" "$SUITE/own.c" stubs.c
	orderfile link -q --order "$SUITE/own.order" -- "$1" main.o own.o stubs.o -o app -Wl,-Map,app.map
	expect_status 1 orderfile check --format json order app
	expect_json stdout '.misplaced >= 18'
	expect_status 1 orderfile check --format json --map app.map order app
	expect_json stdout '.immovable == 0'
}
