/* A 32-bit program that forks. Both processes exit with 9. */
	.globl _start
	.type _start, %function
_start:
#ifdef __arm__
	mov r7, #2
	svc #0
	mov r7, #1
	mov r0, #9
	svc #0
#else
	mov $2, %eax
	int $0x80
	mov $1, %eax
	mov $9, %ebx
	int $0x80
#endif
	.size _start, . - _start

	.section .note.GNU-stack, "", %progbits
