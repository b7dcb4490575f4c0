/* Code that no compiler writes. odd_code.c calls it. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

	.text
FUNCTION(one_byte_unused)
	ret
END(one_byte_unused)
FUNCTION(one_byte)
	ret
END(one_byte)
FUNCTION(one_byte_neighbour)
	ret
END(one_byte_neighbour)

#ifdef __aarch64__
FUNCTION(loops_to_its_start)
	add w1, w1, 3
	subs w0, w0, 1
	b.ne loops_to_its_start
	mov w0, w1
	ret
END(loops_to_its_start)

FUNCTION(outer_entry)
	add w0, w0, 1
FUNCTION(inner_entry)
	add w0, w0, 1
	ret
END(inner_entry)
END(outer_entry)

/* The carry flag, and the registers that the kernel uses at a system call, must survive a trap. */
FUNCTION(passes_hidden_state)
	mov x7, 30
	mov x8, 11
	cmp x7, x7
	b takes_hidden_state
END(passes_hidden_state)
FUNCTION(takes_hidden_state)
	adc x0, x7, x8
	ret
END(takes_hidden_state)

FUNCTION(starts_with_a_trap)
	brk #0
	ret
END(starts_with_a_trap)
#else
FUNCTION(loops_to_its_start)
	add $3, %esi
	dec %edi
	jnz loops_to_its_start
	mov %esi, %eax
	ret
END(loops_to_its_start)

FUNCTION(outer_entry)
	inc %edi
FUNCTION(inner_entry)
	lea 1(%rdi), %eax
	ret
END(inner_entry)
END(outer_entry)

/* The carry flag and the red zone must survive a trap. */
FUNCTION(passes_hidden_state)
	movq $40, -128(%rsp)
	stc
	jmp takes_hidden_state
END(passes_hidden_state)
FUNCTION(takes_hidden_state)
	mov -128(%rsp), %rax
	adc $1, %rax
	ret
END(takes_hidden_state)

FUNCTION(starts_with_a_trap)
	int3
	ret
END(starts_with_a_trap)
#endif

	.balign 16384
FUNCTION(on_its_own_page)
	ret
END(on_its_own_page)
	.balign 16384

	.globl sized_table, bare_table
	.type sized_table, @object
sized_table:
	.long 11
END(sized_table)
bare_table:
	.long 22
FUNCTION(unsized_table)
	.long 33

	.section .note.GNU-stack, "", @progbits
