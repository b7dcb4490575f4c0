/*
 * The part of qemu's plugin interface that is used here. It is the same from qemu 7.2 to 10.2, and
 * distributions do not all ship qemu's own header.
 */
#ifndef QEMU_PLUGIN_QEMU_H
#define QEMU_PLUGIN_QEMU_H

#include <stddef.h>
#include <stdint.h>

struct qemu_plugin_tb; /* a block of code that is being translated */
struct qemu_plugin_insn;

#define FOR_QEMU __attribute__((visibility("default")))

enum {
	QEMU_PLUGIN_CB_NO_REGS = 0
};

FOR_QEMU extern int qemu_plugin_version;
FOR_QEMU int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
					   void (*callback)(uint64_t id, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *instruction,
					    void (*callback)(unsigned cpu, void *data), int flags,
					    void *data);
void qemu_plugin_register_vcpu_syscall_cb(
	uint64_t id, void (*callback)(uint64_t id, unsigned cpu, int64_t number, uint64_t, uint64_t,
				      uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t));
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t id,
					      void (*callback)(uint64_t id, unsigned cpu,
							       int64_t number, int64_t result));

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *block, size_t index);
/* Where the guest has the instruction, and where qemu has it. */
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *instruction);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *instruction);
uint64_t qemu_plugin_start_code(void);

#endif
