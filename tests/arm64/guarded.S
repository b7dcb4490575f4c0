/* A library whose pages BTI guards, as its note asks. processor.c calls it. */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

	.arch armv8.5-a+sve
	.text
FUNCTION(starts_with_bti)
	bti c
	mov w0, 1
	ret
END(starts_with_bti)

/* Gives 1 if the return address was signed. */
FUNCTION(starts_with_pac)
	paciasp
	mov x1, x30
	autiasp
	cmp x1, x30
	cset w0, ne
	ret
END(starts_with_pac)

FUNCTION(lacks_a_landing_pad)
	mov w0, 1
	ret
END(lacks_a_landing_pad)

/* Gives how many bytes a vector has, if all of z0 and p0 arrive. */
FUNCTION(passes_vectors)
	bti c
	dup z0.b, 1
	ptrue p0.b
	b takes_vectors
END(passes_vectors)
	.hidden takes_vectors
FUNCTION(takes_vectors)
	uaddv d0, p0, z0.b
	fmov x0, d0
	ret
END(takes_vectors)

/* As __builtin_trap() gives. */
FUNCTION(starts_with_another_trap)
	brk #1000
	ret
END(starts_with_another_trap)

	.section .note.gnu.property, "a"
	.balign 8
	.long 4, 16, 5 /* NT_GNU_PROPERTY_TYPE_0 */
	.asciz "GNU"
	.long 0xc0000000, 4, 3, 0 /* BTI and PAC */

	.section .note.GNU-stack, "", %progbits
