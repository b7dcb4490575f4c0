/* lld puts these behind all code, on pages of their own. Every run touches them. */
SECTIONS {
	.init : { KEEP(*(.init)) }
	.fini : { KEEP(*(.fini)) }
	.plt : { *(.plt) }
} INSERT BEFORE .text;
