/* Runs a script with Duktape. */
#include "duktape.h"

static const char script[] =
	"function Point(x, y) { this.x = x; this.y = y; }"
	"Point.prototype.norm = function () { return Math.sqrt(this.x * this.x + this.y * this.y); "
	"};"
	"var points = [];"
	"for (var i = 0; i < 300; i++) points.push(new Point(i % 17, i * 7 % 23));"
	"points.sort(function (a, b) { return a.norm() - b.norm(); });"
	"var text = JSON.stringify(points.slice(0, 40).map(function (p) { return [p.x, p.y]; }));"
	"var sum = JSON.parse(text).reduce(function (s, p) { return s + p[0]; }, 0);"
	"var words = text.replace(/(\\d+),(\\d+)/g, '$2:$1').split(/[\\[\\],]+/).join(' ');"
	"try { null.field; } catch (error) { words += error.name.toUpperCase(); } finally { sum++; "
	"}"
	"switch (typeof sum) { case 'number': words += sum.toFixed(2); break; default: throw sum; }"
	"var bytes = new Uint8Array(16); bytes[3] = parseInt('2a', 16);"
	"for (var key in {a: 1, b: 2}) words += encodeURIComponent(key + ' ' + bytes[3]);"
	"words + new Date(0).toISOString();";

int main(void)
{
	duk_context *context = duk_create_heap_default();
	int status = duk_peval_string(context, script);
	duk_destroy_heap(context);
	return status;
}
